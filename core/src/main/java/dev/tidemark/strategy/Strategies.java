package dev.tidemark.strategy;

import dev.tidemark.model.Confidence;
import dev.tidemark.model.DmlStats;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Strategy;
import dev.tidemark.model.TypeFamily;

/**
 * Chooses a strategy from history, names and types. It does not read the model's SQL, so <b>a recommendation does not
 * say that converting is safe</b>: only the planner's verdict does. Pure.
 */
public final class Strategies {
    private Strategies() {}

    /**
     * The first row of the decision matrix that fits, with no regard to what the warehouse can do.
     *
     * @param filterType the filter column's type; {@code UNKNOWN} when there is no such column
     */
    public static StrategyChoice matrix(DmlStats dml, Layout layout, TypeFamily filterType) {
        if (dml.updates() > 0 || dml.merges() > 0) {
            return StrategyChoice.of(Strategy.MERGE, Confidence.HIGH);
        }
        if (dml.deletes() > 0) {
            return StrategyChoice.of(Strategy.MERGE, Confidence.MEDIUM);
        }
        if (dml.isEmpty()) {
            return StrategyChoice.of(Strategy.MERGE, Confidence.LOW);
        }
        if (!layout.isEmpty()) {
            return StrategyChoice.of(Strategy.INSERT_OVERWRITE, Confidence.LOW);
        }
        return StrategyChoice.of(filterType.isTemporal() ? Strategy.DELETE_INSERT : Strategy.APPEND, Confidence.LOW);
    }

    /** The matrix's choice after the guards, with its key, filter column and notes. */
    public static Recommendation recommend(StrategyInput input) {
        return new Guards(input).apply();
    }

    /** The days of overlap that a strategy gets when none were given or measured. */
    public static int defaultLateDays(Strategy strategy) {
        return switch (strategy) {
            case APPEND -> 0;
            case MERGE, MICROBATCH -> 1;
            case DELETE_INSERT, INSERT_OVERWRITE, REPLACE_WHERE -> 3;
        };
    }
}
