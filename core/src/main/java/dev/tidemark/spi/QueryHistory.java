package dev.tidemark.spi;

import dev.tidemark.cost.Metering;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.error.CancelledException;
import dev.tidemark.error.TidemarkException;
import java.util.Optional;

/**
 * A warehouse's statements. It holds no file or connection between calls, so it needs no closing and can be reread. Use
 * it for one analysis at a time.
 *
 * <p>Implement it to analyse statements from anywhere. The testkit's {@code QueryHistoryContract} checks the result.
 */
public interface QueryHistory {
    /** The dialect that the statements are written in. */
    Dialect dialect();

    /**
     * Gives the sink at least every statement that started in the request's window, in any order, or counts it as
     * {@linkplain HistorySink#omitted omitted}. The sink is called on this thread, and what it throws ends the read.
     *
     * @throws CancelledException if the thread is interrupted
     * @throws TidemarkException if the history cannot be read whole; discard what the sink has had
     */
    void read(HistoryRequest request, HistorySink sink);

    /** What its records' compute units and prices mean; empty when they have none. Ask after {@link #read}. */
    default Optional<Metering> metering() {
        return Optional.empty();
    }
}
