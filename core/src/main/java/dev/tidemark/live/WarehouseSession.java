package dev.tidemark.live;

import dev.tidemark.error.CancelledException;
import dev.tidemark.internal.Secrets;
import dev.tidemark.model.Window;
import dev.tidemark.spi.LiveOptions;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Sends queries over one borrowed connection, with a timeout, cancellation and bounded retries. The connection is
 * borrowed on first use and replaced when it breaks. For one thread.
 */
public final class WarehouseSession implements AutoCloseable {
    private static final Duration SHORTEST_SLICE = Duration.ofMinutes(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final int LONGEST_QUOTE = 400;

    private final DataSource dataSource;
    private final Client client;
    private final LiveOptions options;
    private final Secrets secrets;
    private @Nullable Connection connection;

    public WarehouseSession(DataSource dataSource, Client client, LiveOptions options) {
        this.dataSource = dataSource;
        this.client = client;
        this.options = options;
        this.secrets = new Secrets(options.secrets());
    }

    /**
     * All rows of the query.
     *
     * @throws QueryFailure if it fails for good
     * @throws CancelledException if the thread is interrupted
     */
    public List<Row> query(WarehouseQuery query) {
        Duration pause = options.retryPause();
        for (int attempt = 1; ; attempt++) {
            CancelledException.throwIfInterrupted();
            boolean connected = false;
            try {
                Connection open = connection();
                connected = true;
                return attempt(open, query.sql());
            } catch (SQLException e) {
                CancelledException.throwIfInterrupted();
                Fault fault = connected ? faultOfQuery(e) : faultOfLogin(e);
                if (fault == Fault.PASSING) {
                    close();
                }
                if (fault != Fault.PASSING || attempt > options.retries()) {
                    throw failure(fault, query, attempt, e);
                }
            }
            sleep(pause);
            pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        }
    }

    /**
     * Runs a query for each slice of the window, in time order, and halves a slice that is too much for the warehouse.
     * The slices that reach the consumer cover the window exactly once.
     */
    public void querySlices(Window window, Function<Window, WarehouseQuery> query, Consumer<List<Row>> consumer) {
        Instant from = window.from();
        while (from.isBefore(window.to())) {
            boolean last = Duration.between(from, window.to()).compareTo(options.slice()) <= 0;
            Instant to = last ? window.to() : from.plus(options.slice());
            queryOrHalve(new Window(from, to), query, consumer);
            from = to;
        }
    }

    private void queryOrHalve(Window slice, Function<Window, WarehouseQuery> query, Consumer<List<Row>> consumer) {
        List<Row> rows;
        try {
            rows = query(query.apply(slice));
        } catch (QueryFailure e) {
            Duration half = Duration.between(slice.from(), slice.to()).dividedBy(2);
            if (e.fault() != Fault.TOO_MUCH_DATA || half.compareTo(SHORTEST_SLICE) < 0) {
                throw e;
            }
            Instant middle = slice.from().plusSeconds(half.toSeconds());
            queryOrHalve(new Window(slice.from(), middle), query, consumer);
            queryOrHalve(new Window(middle, slice.to()), query, consumer);
            return;
        }
        consumer.accept(rows);
    }

    /** The server's address: the JDBC URL without its settings. Empty when no query has run or the driver has none. */
    public String address() {
        try {
            String url = connection == null ? null : connection.getMetaData().getURL();
            return url == null ? "" : secrets.scrub(url.split("[;?]", 2)[0]);
        } catch (SQLException e) {
            return "";
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            try {
                connection = dataSource.getConnection();
            } catch (RuntimeException e) {
                throw RunningQuery.driversError(e);
            }
        }
        return connection;
    }

    private List<Row> attempt(Connection open, String sql) throws SQLException {
        RunningQuery running = new RunningQuery(client, open, sql, options.queryTimeout());
        try {
            return running.run();
        } finally {
            if (!running.isDone()) {
                connection = null;
                running.stopAndThen(() -> closeQuietly(open));
            }
        }
    }

    private Fault faultOfQuery(SQLException error) {
        return error instanceof RunningQuery.TooLarge ? Fault.TOO_MUCH_DATA : client.fault(error);
    }

    private Fault faultOfLogin(SQLException error) {
        Fault fault = client.fault(error);
        return fault == Fault.PASSING || fault == Fault.TIMEOUT ? Fault.PASSING : Fault.NO_CONNECTION;
    }

    private QueryFailure failure(Fault fault, WarehouseQuery query, int attempts, SQLException error) {
        SQLException clean = secrets.scrub(error);
        String cannotRead = "Cannot read " + query.subject();
        String said = " The driver said: " + quote(clean);
        String message = switch (fault) {
            case DENIED ->
                cannotRead + ": it is missing or not granted. Ask an administrator for: " + query.grant() + said;
            case TOO_MUCH_DATA ->
                cannotRead + ": the least that can be asked for is too much data. Name a view of it that holds"
                        + " less (--system-table)." + said;
            case PASSING ->
                cannotRead + " after " + attempts + (attempts == 1 ? " attempt" : " attempts")
                        + ". Check the network and the warehouse, then run again." + said;
            case TIMEOUT ->
                cannotRead + " within "
                        + BigDecimal.valueOf(options.queryTimeout().toMillis(), 3)
                                .stripTrailingZeros()
                                .toPlainString()
                        + " s, so the query was cancelled. Allow more time (--query-timeout), read less at once"
                        + " (--slice-hours) or use a larger warehouse.";
            case NO_CONNECTION -> "Cannot connect to the warehouse. Check the URL and the credentials." + said;
            case OTHER -> cannotRead + "." + said;
        };
        return new QueryFailure(fault, message, clean);
    }

    /** The start of the message on one line. Spark goes on with the whole query, its plan and a stack trace. */
    static String quote(SQLException error) {
        String text = String.valueOf(error.getMessage())
                .split("\\n\\s*(?:==|at |JVM stacktrace)|;\\n", 2)[0]
                .replaceAll("[\\s\\p{Cntrl}]+", " ")
                .strip();
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }

    private static void sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
    }

    /** Gives the connection back. A later query borrows another. */
    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            closeQuietly(open);
        }
    }

    private static void closeQuietly(Connection open) {
        try {
            open.close();
        } catch (SQLException | RuntimeException e) {
            // Nothing was written, so nothing is lost with a connection that is already broken.
        }
    }
}
