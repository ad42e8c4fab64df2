package dev.tidemark.spi;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.error.TidemarkException;
import dev.tidemark.report.Report;
import dev.tidemark.report.ReportColumn;

/**
 * Keeps a warehouse table with one set of rows for each project and day. {@link QueryHistorySource#publisher} gives
 * one. It holds no connection between calls.
 */
public interface ReportPublisher {
    /**
     * Replaces the project's rows for the report's {@code snapshot_date}, creating the table if need be. The rows have
     * every {@link ReportColumn}, a list being JSON text, and also {@code project_name} and {@code format_version}.
     *
     * <p>The day changes in one statement, so whatever fails, readers see either its earlier rows or all the new ones.
     * On a connection without auto-commit, the work is committed. The connection is given back before this returns.
     *
     * @throws InvalidInputException if rows were left out of the report, or the table is someone else's or of a newer
     *     format
     * @throws TidemarkException if the warehouse refuses or cannot be reached; publishing again is always safe
     */
    void publish(Report report);
}
