package dev.tidemark.report;

/** The kind of value in a {@link ReportColumn}. Later releases may add kinds. */
public enum ColumnType {
    /** A {@code String}. */
    TEXT,
    /** A {@code List<String>}, which may be empty. */
    TEXT_LIST,
    /** A {@code Boolean}. */
    BOOLEAN,
    /** A {@code Long}. */
    INTEGER,
    /** A {@code Double}, unrounded. */
    NUMBER,
    /** A {@code LocalDate}. */
    DATE,
    /** An {@code Instant}. */
    TIMESTAMP
}
