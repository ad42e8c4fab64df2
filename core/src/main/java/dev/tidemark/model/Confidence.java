package dev.tidemark.model;

/** How much evidence stands behind a suggestion. */
public enum Confidence {
    HIGH,
    MEDIUM,
    LOW,
    /** Only types and names decided. */
    HEURISTIC
}
