package dev.tidemark.testkit.replay.data;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.testkit.replay.engine.Database;
import dev.tidemark.testkit.replay.engine.SqlFailure;
import dev.tidemark.testkit.replay.engine.Table;
import dev.tidemark.testkit.replay.sql.DuckDbTranslator;
import dev.tidemark.testkit.replay.sql.Quoting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a user's CSV or Parquet file, on a DuckDB of its own that never runs a model's SQL. */
public final class DataFile {
    private static final int MOST_ROWS = 50_000;

    private DataFile() {}

    /** The file's rows in these columns, which it may hold in any order and letter case. Those that it lacks are NULL. */
    public static List<List<@Nullable Object>> read(Path file, List<ColumnInfo> columns, Dialect dialect) {
        if (!Files.isRegularFile(file)) {
            throw new InvalidInputException(file + " is not a file. Give a CSV or Parquet file.");
        }
        // DuckDB reads a path as a pattern.
        String path = Quoting.string(file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
        String reader = file.toString().toLowerCase(Locale.ROOT).endsWith(".parquet")
                ? "read_parquet(" + path + ")"
                : "read_csv(" + path
                        + ", header = true, skip = 0, all_varchar = true, nullstr = ['', 'null', 'NULL', '\\N'])";
        try (Connection connection = Database.openDuckDb();
                Statement statement = connection.createStatement()) {
            statement.execute("set TimeZone = 'UTC'");
            Table header = Table.read(statement.executeQuery("select * from " + reader + " limit 0"));
            if (columns.stream().allMatch(column -> header.indexOf(column.name()) < 0)) {
                throw new InvalidInputException(
                        file + " has none of its table's columns. Start it with a header that names them, such as "
                                + columns.get(0).name() + ".");
            }
            String values = columns.stream()
                    .map(column -> value(column, header, dialect))
                    .collect(Collectors.joining(", "));
            List<List<@Nullable Object>> rows = Table.read(statement.executeQuery(
                            "select " + values + " from " + reader + " limit " + (MOST_ROWS + 1)))
                    .rows();
            if (rows.size() > MOST_ROWS) {
                throw new InvalidInputException(file + " has more than " + MOST_ROWS
                        + " rows. Give a sample, such as all the rows of a few entities.");
            }
            return rows;
        } catch (SQLException e) {
            throw new InvalidInputException(
                    "Cannot read " + file + ": " + new SqlFailure(e).getMessage() + ". Export it again, with a header.",
                    e);
        }
    }

    private static String value(ColumnInfo column, Table header, Dialect dialect) {
        if (header.indexOf(column.name()) < 0) {
            return "null";
        }
        String name = Quoting.name(column.name());
        return switch (dialect.typeFamily(column)) {
            // Going through a zoned type honours an offset, such as the one after a space that Snowflake writes.
            case TIMESTAMP ->
                "cast(regexp_replace(cast(" + name + " as varchar), ' ([+-][0-9:]+|Z)$', '\\1') as timestamptz)";
            case OTHER, UNKNOWN -> "cast(" + name + " as varchar)";
            default ->
                "cast(" + name + " as "
                        + new DuckDbTranslator(dialect.syntax())
                                .type(column.dataType().orElseThrow()) + ")";
        };
    }
}
