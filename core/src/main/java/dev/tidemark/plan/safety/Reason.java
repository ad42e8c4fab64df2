package dev.tidemark.plan.safety;

/** Why a conversion is in doubt: something that must be assumed, or something that rules it out. */
public enum Reason {
    ARRIVES_IN_TIME(Effect.ASSUMED),
    ARRIVES_IN_ORDER(Effect.ASSUMED),
    CHANGES_MOVE_WATERMARK(Effect.ASSUMED),
    WATERMARK_NOT_NULL(Effect.ASSUMED),
    NO_FUTURE_ROWS(Effect.ASSUMED),
    NO_DELETES(Effect.ASSUMED),
    NO_DELETES_BETWEEN_REFRESHES(Effect.ASSUMED),
    KEY_UNIQUE(Effect.ASSUMED),
    KEY_CONSTANT(Effect.ASSUMED),
    KEY_NOT_NULL(Effect.ASSUMED),
    GUESSED_KEY_UNIQUE(Effect.ASSUMED),
    ROWS_NEVER_CHANGE(Effect.ASSUMED),
    COLUMN_NEVER_CHANGES(Effect.ASSUMED),
    COLUMN_NOT_NULL(Effect.ASSUMED),
    LOOKUP_NEVER_CHANGES(Effect.ASSUMED),
    NO_GROUP_LEAVES(Effect.ASSUMED),
    NO_TIES(Effect.ASSUMED),
    ONE_VALUE_PER_GROUP(Effect.ASSUMED),
    FUNCTION_IS_PURE(Effect.ASSUMED),
    SAME_SQL_EVERY_RUN(Effect.ASSUMED),

    CLOCK(Effect.RULES_OUT),
    CHANCE(Effect.RULES_OUT),
    SAMPLE(Effect.RULES_OUT),
    LIMIT(Effect.RULES_OUT),
    RECURSION(Effect.RULES_OUT),
    ANTI_JOIN(Effect.RULES_OUT),
    GLOBAL_WINDOW(Effect.RULES_OUT),
    SCALAR_AGGREGATE(Effect.RULES_OUT),
    GROUPING_SETS(Effect.RULES_OUT),
    TYPE_2_HISTORY(Effect.RULES_OUT),
    WINDOW_CHANGES_OLD_ROWS(Effect.RULES_OUT),
    UPDATES_WITHOUT_CHANGE_TIME(Effect.RULES_OUT),
    INPUT_READ_TWICE(Effect.RULES_OUT),
    ROWS_LEAVE(Effect.RULES_OUT),
    FULL_JOIN(Effect.RULES_OUT),
    NULL_KEY(Effect.RULES_OUT),
    NO_KEY(Effect.RULES_OUT),
    NO_ENTITY(Effect.RULES_OUT),
    NO_WATERMARK(Effect.RULES_OUT),

    PYTHON_MODEL(Effect.HIDES),
    NO_COMPILED_SQL(Effect.HIDES),
    SQL_NOT_UNDERSTOOD(Effect.HIDES),
    PAST_LIMIT(Effect.HIDES),
    NO_COLUMNS(Effect.HIDES),
    UNKNOWN_INPUT(Effect.HIDES),
    INPUT_IN_MACRO(Effect.HIDES),
    HOOK_CHANGES_ROWS(Effect.HIDES),
    CANNOT_EDIT(Effect.HIDES);

    private enum Effect {
        ASSUMED,
        RULES_OUT,
        HIDES
    }

    private final Effect effect;

    Reason(Effect effect) {
        this.effect = effect;
    }

    /** Whether no assumption can stand in for it. */
    public boolean blocks() {
        return effect != Effect.ASSUMED;
    }

    /** Whether it means that the model was not understood, rather than that it cannot be converted. */
    public boolean isIgnorance() {
        return effect == Effect.HIDES;
    }

    /** Whether it can change a query's result while every input stands still. */
    public boolean isUnsteady() {
        return switch (this) {
            case CLOCK, CHANCE, SAMPLE, NO_TIES, ONE_VALUE_PER_GROUP, FUNCTION_IS_PURE, SAME_SQL_EVERY_RUN -> true;
            default -> false;
        };
    }
}
