package dev.tidemark.live;

import dev.tidemark.error.CancelledException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a query. It runs on a thread of its own, because drivers ignore interrupts and their timeouts do not
 * cover fetching. The rows are held until the last has arrived, so an attempt gives all of them or none.
 */
final class RunningQuery implements Client.Exchange {
    static final long MOST_CHARACTERS = 32L << 20;

    private static final int FETCH_SIZE = 1000;
    private static final int ROW_OVERHEAD = 100;
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);
    private static final long CANCEL_EVERY_MILLIS = 200;

    private final Duration timeout;
    private final FutureTask<List<Row>> result;
    private final Thread worker;
    private volatile @Nullable Statement statement;
    private volatile boolean stopped;

    /** A result that is too large to hold. */
    static final class TooLarge extends SQLException {
        private static final long serialVersionUID = 1L;

        TooLarge() {
            super("The result is over " + MOST_CHARACTERS + " characters");
        }
    }

    RunningQuery(Client client, Connection connection, String sql, Duration timeout) {
        this.timeout = timeout;
        result = new FutureTask<>(() -> client.query(connection, sql, this));
        worker = daemon(result, "tidemark-query");
    }

    /** Runs the query. When this throws while the query is still going, {@link #stopAndThen} must follow. */
    List<Row> run() throws SQLException {
        worker.start();
        try {
            return result.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        } catch (TimeoutException e) {
            throw new SQLTimeoutException("No answer in time", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw driversError(e);
        }
    }

    /** The driver's exception among the wrappers, whose own messages repeat the SQL. */
    static SQLException driversError(Throwable error) {
        List<Throwable> causes = Fault.causes(error);
        Throwable root = causes.get(causes.size() - 1);
        return causes.stream()
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .findFirst()
                .orElseGet(() -> new SQLException(root.toString(), root));
    }

    boolean isDone() {
        return result.isDone();
    }

    /** Cancels the query in the warehouse and cleans up, but does not wait for ever on a driver that hangs. */
    void stopAndThen(Runnable cleanUp) {
        stopped = true;
        Thread stopper = daemon(
                () -> {
                    cancelUntilDone();
                    cleanUp.run();
                },
                "tidemark-cancel");
        stopper.start();
        boolean interrupted = Thread.interrupted();
        try {
            stopper.join(2 * TIME_TO_STOP.toMillis());
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void cancelUntilDone() {
        // A cancel that arrives just before the statement is executed does nothing, hence the repeats.
        for (long waited = 0; worker.isAlive() && waited < TIME_TO_STOP.toMillis(); waited += CANCEL_EVERY_MILLIS) {
            try {
                Statement running = statement;
                if (running != null) {
                    running.cancel();
                }
                worker.join(CANCEL_EVERY_MILLIS);
            } catch (SQLException | InterruptedException | RuntimeException e) {
                // Closing the connection is the only way left to end the query.
                return;
            }
        }
    }

    @Override
    public void prepare(Statement prepared) throws SQLException {
        statement = prepared;
        throwIfStopped();
        try {
            prepared.setQueryTimeout((int) Math.min(Integer.MAX_VALUE, timeout.toSeconds() + 1));
            prepared.setFetchSize(FETCH_SIZE);
        } catch (java.sql.SQLFeatureNotSupportedException e) {
            // Both are hints: run() keeps the time itself.
        }
    }

    @Override
    public List<Row> read(ResultSet rows) throws SQLException {
        ResultSetMetaData header = rows.getMetaData();
        int width = header.getColumnCount();
        Map<String, Integer> positions = new HashMap<>();
        for (int i = 0; i < width; i++) {
            positions.put(header.getColumnLabel(i + 1).toLowerCase(Locale.ROOT), i);
        }
        List<Row> read = new ArrayList<>();
        long characters = 0;
        while (rows.next()) {
            throwIfStopped();
            String[] values = new String[width];
            characters += ROW_OVERHEAD;
            for (int i = 0; i < width; i++) {
                values[i] = rows.getString(i + 1);
                characters += values[i] == null ? 0 : values[i].length();
            }
            if (characters > MOST_CHARACTERS) {
                throw new TooLarge();
            }
            read.add(column -> positions.containsKey(column) ? values[positions.get(column)] : null);
        }
        return read;
    }

    private void throwIfStopped() throws SQLException {
        if (stopped) {
            throw new SQLException("Cancelled");
        }
    }

    private static Thread daemon(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
