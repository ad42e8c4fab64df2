package dev.tidemark.audit;

/**
 * What is known of the value that a filter compares its input with.
 *
 * @param survivesEmptyTarget whether it has, or may have, a value when the model's table has no rows
 */
record Cutoff(Origin origin, Shift shift, boolean survivesEmptyTarget) {
    enum Origin {
        /** The latest value in the model's own table. */
        TARGET,
        CLOCK
    }

    /** Where it lies from its origin. */
    enum Shift {
        NONE,
        EARLIER,
        /** Later, or by an amount or a function that is not understood. */
        OTHER
    }

    static final Cutoff LATEST = new Cutoff(Origin.TARGET, Shift.NONE, false);
    static final Cutoff NOW = new Cutoff(Origin.CLOCK, Shift.NONE, true);

    Cutoff shifted(Shift by) {
        Shift sum = by == Shift.NONE ? shift : shift == Shift.NONE || shift == by ? by : Shift.OTHER;
        return new Cutoff(origin, sum, survivesEmptyTarget);
    }

    Cutoff guarded() {
        return new Cutoff(origin, shift, true);
    }
}
