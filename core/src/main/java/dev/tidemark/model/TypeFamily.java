package dev.tidemark.model;

/**
 * What a column's type means to the rules, whatever the warehouse calls it. A later release may give a type that is
 * {@link #OTHER} today a family of its own.
 */
public enum TypeFamily {
    DATE,
    TIMESTAMP,
    INTEGER,
    DECIMAL,
    FLOAT,
    BOOLEAN,
    TEXT,
    /** A known type that no rule cares about, such as an array. */
    OTHER,
    /** No type was given. */
    UNKNOWN;

    /** Whether this is a date or a timestamp. */
    public boolean isTemporal() {
        return this == DATE || this == TIMESTAMP;
    }
}
