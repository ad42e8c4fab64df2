package dev.tidemark.plan.shape;

/** Which part of a model's result an incremental run recomputes. */
public enum Shape {
    /** The rows that come from recent input rows. */
    ROWS,
    /** Every row from the start of a time bucket on. */
    RANGE,
    /** Every row of each entity that has a recent input row. */
    ENTITIES
}
