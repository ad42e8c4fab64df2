package dev.tidemark.spi;

import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.Outcome;

/** Receives a history as it is read. Calls come from the thread that called {@link QueryHistory#read}. */
@FunctionalInterface
public interface HistorySink {
    /** Takes one statement. Order does not matter, and a statement may come again. An exception ends the read. */
    void statement(QueryRecord record);

    /**
     * Counts statements that the source left out because it knows their outcome. Calls add up. A sink that wraps
     * another must pass this on, and {@link #diagnostic} too.
     */
    default void omitted(Outcome outcome, long count) {}

    /** Takes a remark on the history itself, such as a time zone that had to be assumed. */
    default void diagnostic(Diagnostic diagnostic) {}
}
