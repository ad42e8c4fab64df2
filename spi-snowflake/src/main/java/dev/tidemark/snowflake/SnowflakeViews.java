package dev.tidemark.snowflake;

import dev.tidemark.live.SystemTables;
import dev.tidemark.live.WarehouseQuery;
import dev.tidemark.model.Window;
import dev.tidemark.spi.LiveOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The account usage views that we read, and the least grant for each. */
final class SnowflakeViews {
    enum View {
        QUERY_HISTORY("GOVERNANCE_VIEWER"),
        QUERY_ATTRIBUTION_HISTORY("GOVERNANCE_VIEWER"),
        TABLE_DML_HISTORY("USAGE_VIEWER"),
        TABLES("OBJECT_VIEWER"),
        COLUMNS("OBJECT_VIEWER");

        private final String databaseRole;

        View(String databaseRole) {
            this.databaseRole = databaseRole;
        }

        private String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final SystemTables tables;

    SnowflakeViews(LiveOptions options) {
        Map<String, String> usual = Arrays.stream(View.values())
                .collect(Collectors.toMap(View::key, view -> "snowflake.account_usage." + view.key()));
        tables = new SystemTables(usual, options, SnowflakeDialect.INSTANCE);
    }

    String sql(View view) {
        return tables.sql(view.key());
    }

    WarehouseQuery query(String sql, View... views) {
        return new WarehouseQuery(
                sql,
                Arrays.stream(views).map(this::sql).collect(Collectors.joining(" and ")),
                Arrays.stream(views).map(this::grant).distinct().collect(Collectors.joining(" ")));
    }

    private String grant(View view) {
        return tables.isReplaced(view.key())
                ? grantSelect(tables.parts(view.key()))
                : "GRANT DATABASE ROLE SNOWFLAKE." + view.databaseRole + " TO ROLE <role>;";
    }

    /** The grants for a table or view whose name has these parts, as they are written in SQL. */
    static String grantSelect(List<String> name) {
        return String.join(" ", SystemTables.grants(name, "USAGE ON DATABASE", "USAGE ON SCHEMA", "ROLE <role>"));
    }

    /** A condition that holds for a {@code TIMESTAMP_LTZ} in the window, whatever the session's zone. */
    static String within(String column, Window window) {
        return column + " >= to_timestamp_ltz(" + window.from().toEpochMilli() + ", 3) and " + column
                + " < to_timestamp_ltz(" + window.to().toEpochMilli() + ", 3)";
    }

    static String epochMillis(String sql) {
        return "date_part('epoch_millisecond', " + sql + ")";
    }
}
