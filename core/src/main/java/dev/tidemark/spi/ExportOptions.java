package dev.tidemark.spi;

import java.time.ZoneId;
import java.util.Optional;
import org.immutables.value.Value;

/** How to read what an exported history leaves open. */
@Value.Immutable
public interface ExportOptions {
    /** The zone of times that carry none. When absent they are read as UTC, and a diagnostic says so. */
    Optional<ZoneId> timeZone();

    /** How to read a date like 01/02/2026. When absent, such a date is an error unless only one order fits. */
    Optional<DateOrder> dateOrder();

    /** No option set. */
    static ExportOptions defaults() {
        return builder().build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableExportOptions.Builder {
        Builder() {}
    }
}
