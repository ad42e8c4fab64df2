package dev.tidemark.model;

/** Why a key is believed to be unique, strongest first. */
public enum KeyEvidence {
    /** Counted in the data. */
    PROBED,
    /** A {@code unique_key}, a constraint or a test says so. */
    DECLARED,
    /** Follows from the grain of the model's SQL. */
    DERIVED,
    /** Guessed from a column's name. */
    NAME
}
