package dev.tidemark.databricks;

import dev.tidemark.live.SystemTables;
import dev.tidemark.live.WarehouseQuery;
import dev.tidemark.model.Relation;
import dev.tidemark.model.Window;
import dev.tidemark.spi.LiveOptions;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The system tables that we read, and the least grants for each. */
final class DatabricksTables {
    enum Table {
        QUERY_HISTORY("query.history"),
        BILLING_USAGE("billing.usage"),
        LIST_PRICES("billing.list_prices"),
        TABLE_LINEAGE("access.table_lineage"),
        COLUMNS("information_schema.columns"),
        TABLE_CONSTRAINTS("information_schema.table_constraints"),
        KEY_COLUMN_USAGE("information_schema.key_column_usage");

        private final String inSystemCatalog;

        Table(String inSystemCatalog) {
            this.inSystemCatalog = inSystemCatalog;
        }

        private String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Holds for a row of the query history whose text is withheld. */
    static final String TEXT_IS_HIDDEN = "coalesce(trim(statement_text), '') in ('', '<REDACTED>')";

    private final SystemTables tables;

    DatabricksTables(LiveOptions options) {
        Map<String, String> usual = Arrays.stream(Table.values())
                .collect(Collectors.toMap(Table::key, table -> "system." + table.inSystemCatalog));
        tables = new SystemTables(usual, options, DatabricksDialect.INSTANCE);
    }

    String sql(Table table) {
        return tables.sql(table.key());
    }

    WarehouseQuery query(String sql, Table... read) {
        return new WarehouseQuery(
                sql,
                Arrays.stream(read).map(this::sql).collect(Collectors.joining(" and ")),
                Arrays.stream(read)
                        .flatMap(table -> grants(tables.parts(table.key())).stream())
                        .distinct()
                        .collect(Collectors.joining(" ")));
    }

    static String grantSelect(Relation table) {
        return String.join(
                " ",
                grants(table.parts().stream()
                        .map(DatabricksDialect.INSTANCE::sql)
                        .toList()));
    }

    private static List<String> grants(List<String> name) {
        return SystemTables.grants(name, "USE CATALOG ON CATALOG", "USE SCHEMA ON SCHEMA", "`<principal>`");
    }

    /** A condition that holds for a timestamp in the window. The driver would shift a bound time by the JVM's zone. */
    static String within(String column, Window window) {
        return column + " >= timestamp_millis(" + window.from().toEpochMilli() + ") and " + column
                + " < timestamp_millis(" + window.to().toEpochMilli() + ")";
    }

    /** A condition on a partitioning date that holds for at least the window, in whatever zone the date is taken. */
    static String around(String dateColumn, Window window) {
        return dateColumn + " between date '"
                + LocalDate.ofInstant(window.from(), ZoneOffset.UTC).minusDays(1) + "' and date '"
                + LocalDate.ofInstant(window.to(), ZoneOffset.UTC).plusDays(1) + "'";
    }
}
