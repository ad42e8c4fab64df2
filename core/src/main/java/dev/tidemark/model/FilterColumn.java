package dev.tidemark.model;

import org.immutables.value.Value;

/** The column that an incremental run filters on. */
@Value.Immutable
public interface FilterColumn {
    /** The model's output column. */
    ColumnInfo column();

    /** How many of the table's readers filter on it too. */
    Confidence confidence();

    /** A column with its confidence. */
    static FilterColumn of(ColumnInfo column, Confidence confidence) {
        return builder().column(column).confidence(confidence).build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableFilterColumn.Builder {
        Builder() {}
    }
}
