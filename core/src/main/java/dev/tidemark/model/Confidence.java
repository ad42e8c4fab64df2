package dev.tidemark.model;

/** How much evidence stands behind a suggestion, strongest first. It says nothing of safety: a verdict does. */
public enum Confidence {
    /** For a strategy, updates or merges were seen. For a filter column, at least half of the reads filter on it. */
    HIGH,
    /** For a strategy, deletes were seen. For a filter column, at least a fifth of the reads filter on it. */
    MEDIUM,
    /** For a strategy, only inserts or no writes were seen. For a filter column, some reads filter on it. */
    LOW,
    /** Only types and names decided. */
    HEURISTIC
}
