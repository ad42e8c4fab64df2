package dev.tidemark.databricks;

import dev.tidemark.spi.ExportField;
import dev.tidemark.spi.ExportLayout;
import java.util.List;

/** The columns of {@code system.query.history}, then the fields of the Query History REST API. */
final class DatabricksExport {
    static final ExportLayout LAYOUT = ExportLayout.builder()
            .putColumns(ExportField.ID, List.of("statement_id", "query_id"))
            .putColumns(ExportField.TEXT, List.of("statement_text", "query_text"))
            .putColumns(ExportField.START, List.of("start_time", "query_start_time_ms"))
            .putColumns(ExportField.STATUS, List.of("execution_status", "status"))
            .putColumns(ExportField.BYTES_SCANNED, List.of("read_bytes", "metrics.read_bytes"))
            .putColumns(ExportField.EXECUTION_MILLIS, List.of("execution_duration_ms", "metrics.execution_time_ms"))
            .putColumns(ExportField.TOTAL_MILLIS, List.of("total_duration_ms", "duration"))
            .putColumns(ExportField.SESSION, List.of("session_id"))
            .putColumns(ExportField.STATEMENT_TYPE, List.of("statement_type"))
            .putColumns(ExportField.TAGS, List.of("query_tags"))
            .putColumns(ExportField.ROWS_WRITTEN, List.of("written_rows"))
            .addSuccessStatuses("finished")
            .build();

    private DatabricksExport() {}
}
