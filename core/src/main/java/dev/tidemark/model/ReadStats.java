package dev.tidemark.model;

import java.util.Map;
import org.immutables.value.Value;

/** How the readers of one table filter it. */
@Value.Immutable
public interface ReadStats {
    /** SELECT statements that read the table. Builds of other models are not among them. */
    long reads();

    /** For each column name in lower case, how many of those reads use it in a predicate. */
    Map<String, Long> filtersByColumn();

    /** No reads. */
    static ReadStats none() {
        return builder().reads(0).build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableReadStats.Builder {
        Builder() {}
    }
}
