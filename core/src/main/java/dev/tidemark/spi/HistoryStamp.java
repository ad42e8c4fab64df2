package dev.tidemark.spi;

import java.time.Instant;
import org.immutables.value.Value;

/**
 * Tells a cache whose rows a {@link LiveHistory} gives, and how old they are. Only a warehouse module makes one, in
 * {@link LiveHistory#stamp}.
 */
@Value.Immutable
public interface HistoryStamp {
    /**
     * Text that is equal for two requests only if reading the same past day for each gives the same rows. It covers the
     * account, the reader's grants and whatever the source takes from the project, but not the window. Left out of
     * {@code toString}.
     */
    @Value.Redacted
    String scope();

    /** The present time by the warehouse's clock, from which a cache tells the days that can no longer change. */
    Instant now();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableHistoryStamp.Builder {
        Builder() {}
    }
}
