package dev.tidemark.cost;

import dev.tidemark.internal.Phrases;
import dev.tidemark.model.ModelRun;
import dev.tidemark.model.RunKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How a table's size moves from one rebuild to the next.
 *
 * @param rows the mean size of a rebuild after the first
 * @param changePerRun the mean difference in rows between two rebuilds, up or down
 * @param changePerDay the same difference, by the day
 */
record Growth(double rows, double changePerRun, double changePerDay) {
    private static final int FEWEST_RUNS = 3;
    // A shorter span says nothing about a day's rows, which the lookback reads again. A daily job's times drift.
    private static final double FEWEST_DAYS = 0.9;
    private static final double MILLIS_A_DAY = 86_400_000;

    /** Empty unless the table grows: one of constant size may be a rolling window, or be updated throughout. */
    static Optional<Growth> of(List<ModelRun> runsInOrder) {
        List<ModelRun> sized = runsInOrder.stream()
                .filter(run ->
                        run.kind() == RunKind.REBUILD && run.rowsWritten().orElse(0) > 0)
                .toList();
        if (sized.size() < FEWEST_RUNS) {
            return Optional.empty();
        }
        int steps = sized.size() - 1;
        double days = days(sized.get(0).start(), sized.get(steps).start());
        double rows = 0;
        double change = 0;
        for (int i = 1; i <= steps; i++) {
            rows += rows(sized.get(i));
            change += Math.abs(rows(sized.get(i)) - rows(sized.get(i - 1)));
        }
        // A rolling window wobbles up and down, and may well end a little higher than it began.
        boolean grows = rows(sized.get(steps)) - rows(sized.get(0)) > change / 2;
        return grows && days >= FEWEST_DAYS
                ? Optional.of(new Growth(rows / steps, change / steps, change / days))
                : Optional.empty();
    }

    static double days(Instant from, Instant to) {
        return Duration.between(from, to).toMillis() / MILLIS_A_DAY;
    }

    private static double rows(ModelRun run) {
        return (double) run.rowsWritten().getAsLong();
    }

    double unchangedShare(int lateDays) {
        return Math.max(0, 1 - (changePerRun + changePerDay * lateDays) / rows);
    }

    String describe(int lateDays) {
        String lookback =
                lateDays == 0 ? "" : ", and a " + lateDays + "-day lookback rereads " + whole(changePerDay * lateDays);
        return "Estimated from rows written: a rebuild writes " + whole(rows) + " rows, of which " + whole(changePerRun)
                + " are new" + lookback + ". It assumes that cost follows rows, and leaves out updates, unfiltered"
                + " joins and the merge itself.";
    }

    private static String whole(double rows) {
        return Phrases.grouped(Math.round(rows));
    }
}
