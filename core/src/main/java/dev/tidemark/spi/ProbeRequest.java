package dev.tidemark.spi;

import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Identifier;
import dev.tidemark.model.Relation;
import dev.tidemark.model.Window;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** What to measure in one table. */
@Value.Immutable
public interface ProbeRequest {
    /** The {@code unique_id} of the node that the table belongs to. */
    String nodeId();

    /** The table. */
    Relation relation();

    /** The keys to count, likeliest first. */
    List<List<Identifier>> keys();

    /** Date and timestamp columns whose range, NULLs and future rows are wanted. */
    List<ColumnInfo> timeColumns();

    /** The column that says when a row's event happened. */
    Optional<ColumnInfo> eventTime();

    /** The column that says when a row arrived. With {@link #eventTime()}, it shows how late rows are. */
    Optional<ColumnInfo> loadTime();

    /** Lateness is measured on the rows that were loaded from the start of this window on. */
    Window window();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableProbeRequest.Builder {
        Builder() {}
    }
}
