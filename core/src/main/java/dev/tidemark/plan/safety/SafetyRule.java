package dev.tidemark.plan.safety;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules that keep plans sound. Each can be switched off, so that a test can show that it is needed. */
public enum SafetyRule {
    /** A run recomputes whole partitions of every window. */
    WHOLE_PARTITIONS,
    /** A run recomputes whole groups. */
    WHOLE_GROUPS,
    /** A time filter starts where a bucket starts. */
    BUCKET_START,
    /** A joined input whose changes a run does not find must never change. */
    LOOKUPS,
    /** A column that a filter or an inner join tests must never change. */
    FILTERED_COLUMNS,
    /** The columns by which rows are replaced must never change. */
    CONSTANT_KEYS,
    /** Those columns must not be NULL where the warehouse does not match NULLs. */
    NULL_KEYS,
    /** The rows whose entity is NULL are recomputed too. */
    NULL_ENTITY,
    /** A group that HAVING or a filter after a window can drop must stay. */
    LEAVING_GROUPS,
    /** The latest row of an entity is replaced by the entity, and not by its own key. */
    REPLACED_ROWS,
    /** The order of a window must have no ties. */
    TIES,
    /** A key survives only a join that cannot fan out. */
    FAN_OUT,
    /** An event time does not find changed rows. */
    EVENT_TIMES,
    /** The clock and chance change old rows. */
    CLOCK_AND_CHANCE,
    /** LIMIT picks among all rows. */
    LIMITS,
    /** A window in a parent changes old rows. */
    PARENT_WINDOWS,
    /** Type 2 history closes old rows. */
    TYPE_2_HISTORY,
    /** An existing OR is bracketed. */
    BRACKETS,
    /** Each run reads the late days again. */
    LATE_DAYS;

    private static final ThreadLocal<@Nullable SafetyRule> OFF = new ThreadLocal<>();

    /** Whether the rule is in force on this thread. */
    public boolean applies() {
        return OFF.get() != this;
    }

    /** Does the work with this rule off. Planners remember what they learn, so make the planner inside it. */
    public <T> T without(Supplier<T> work) {
        OFF.set(this);
        try {
            return work.get();
        } finally {
            OFF.remove();
        }
    }
}
