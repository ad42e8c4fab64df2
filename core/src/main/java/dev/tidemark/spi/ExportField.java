package dev.tidemark.spi;

/** What an export's column can tell about a statement. */
public enum ExportField {
    ID,
    TEXT,
    START,
    STATUS,
    BYTES_SCANNED,
    /** Milliseconds of execution, without queueing. */
    EXECUTION_MILLIS,
    /** Milliseconds from start to end; used where there is no execution time. */
    TOTAL_MILLIS,
    SESSION,
    STATEMENT_TYPE,
    CURRENT_DATABASE,
    CURRENT_SCHEMA,
    /** Query tags, as a JSON object, a JSON list of keys and values, or a printed map. */
    TAGS,
    ROWS_WRITTEN;

    /** Whether an export must have it: true of the id, text, start, status and bytes. */
    public boolean isRequired() {
        return compareTo(BYTES_SCANNED) <= 0;
    }
}
