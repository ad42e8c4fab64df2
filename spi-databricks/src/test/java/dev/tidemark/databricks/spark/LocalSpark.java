package dev.tidemark.databricks.spark;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import javax.sql.DataSource;

/**
 * Spark in local mode behind its Thrift server, which is the nearest thing to Databricks that runs on one machine. The
 * default catalog holds Delta tables. {@code system} and {@code analytics} are Iceberg catalogs.
 *
 * <p>The first call starts a server that lasts as long as this JVM. Set {@code tidemark.spark.port} to use one that is
 * already running on loopback, such as the one that {@link #main} keeps up. Tests share it, so each should work in a
 * schema of its own.
 */
public final class LocalSpark {
    private static LocalSpark shared;
    private static boolean tried;

    private final int port;
    private final HiveDataSource dataSource;

    private LocalSpark(int port) {
        this.port = port;
        this.dataSource = new HiveDataSource(port);
    }

    /** The test run's server. A failed start is not tried again. */
    public static synchronized LocalSpark shared() {
        if (!tried) {
            tried = true;
            Integer running = Integer.getInteger("tidemark.spark.port");
            shared = new LocalSpark(running == null ? SparkProcess.start() : running);
        }
        return Objects.requireNonNull(shared, "Spark did not start; the first test that needed it says why");
    }

    /** Keeps a server up until this process is stopped, to spare repeated test runs the start-up. */
    public static void main(String[] args) throws InterruptedException {
        System.out.println("Run the tests with -Dtidemark.spark.port=" + shared().port);
        Thread.currentThread().join();
    }

    /** Opens a new session, in UTC, for each connection. */
    public DataSource dataSource() {
        return dataSource;
    }

    public String jdbcUrl() {
        return dataSource.url();
    }

    /** Runs the statements in order, in one session. */
    public void execute(String... statements) {
        try (Connection connection = dataSource.getConnection();
                java.sql.Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** A query's rows, each as its values' text joined by {@code |}. */
    public List<String> rows(String query) {
        try (Connection connection = dataSource.getConnection();
                java.sql.Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Creates an empty schema for Delta tables, with a name that no other test has, and returns that name. */
    public String newSchema() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        execute("create schema " + name);
        return name;
    }
}
