package dev.tidemark.snowflake;

import dev.tidemark.spi.ExportField;
import dev.tidemark.spi.ExportLayout;
import java.util.List;

/** The columns of {@code ACCOUNT_USAGE.QUERY_HISTORY}. */
final class SnowflakeExport {
    static final ExportLayout LAYOUT = ExportLayout.builder()
            .putColumns(ExportField.ID, List.of("query_id"))
            .putColumns(ExportField.TEXT, List.of("query_text"))
            .putColumns(ExportField.START, List.of("start_time"))
            .putColumns(ExportField.STATUS, List.of("execution_status"))
            .putColumns(ExportField.BYTES_SCANNED, List.of("bytes_scanned"))
            .putColumns(ExportField.EXECUTION_MILLIS, List.of("execution_time"))
            .putColumns(ExportField.TOTAL_MILLIS, List.of("total_elapsed_time"))
            .putColumns(ExportField.SESSION, List.of("session_id"))
            .putColumns(ExportField.STATEMENT_TYPE, List.of("query_type"))
            .putColumns(ExportField.CURRENT_DATABASE, List.of("database_name"))
            .putColumns(ExportField.CURRENT_SCHEMA, List.of("schema_name"))
            .putColumns(ExportField.TAGS, List.of("query_tag"))
            .putColumns(ExportField.ROWS_WRITTEN, List.of("rows_inserted", "rows_produced"))
            .addSuccessStatuses("success")
            .build();

    private SnowflakeExport() {}
}
