package dev.tidemark.model;

import java.util.List;
import org.immutables.value.Value;

/** How a table is laid out on disk. Entries are column names or expressions, as configured. */
@Value.Immutable
public interface Layout {
    /** Partition columns. */
    List<String> partitionBy();

    /** Clustering columns: Snowflake's clustering key, or liquid clustering. */
    List<String> clusterBy();

    /** Whether the table is neither partitioned nor clustered. */
    default boolean isEmpty() {
        return partitionBy().isEmpty() && clusterBy().isEmpty();
    }

    /** Neither partitioned nor clustered. */
    static Layout none() {
        return builder().build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableLayout.Builder {
        Builder() {}
    }
}
