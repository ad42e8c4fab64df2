package dev.tidemark.testkit.replay;

import java.util.List;
import org.immutables.value.Value;

/** How an incremental table differs from a rebuild. Rows are compared as multisets, in the columns that both have. */
@Value.Immutable
public interface Comparison {
    /** The number of rows in the table. */
    int tableRows();

    /** The number of rows in the rebuild. */
    int rebuildRows();

    /** Rows that only the rebuild has. */
    Rows missing();

    /** Rows that only the table has, or has too often. */
    Rows extra();

    /**
     * Rows of the table whose {@code unique_key} is in the rebuild with other values. With no key, such a row is one
     * missing and one extra.
     */
    Rows changed();

    /** The rebuild's version of each {@link #changed()} row, in the same order. */
    Rows expected();

    /** Columns that only the rebuild has. */
    List<String> missingColumns();

    /** Columns that only the table has. */
    List<String> extraColumns();

    /** Whether the table equals the rebuild. Two empty tables do, which proves little: see {@link #rebuildRows()}. */
    default boolean matches() {
        return missing().size() + extra().size() + changed().size() == 0
                && missingColumns().isEmpty()
                && extraColumns().isEmpty();
    }

    /** The counts in one line, then a few rows of each kind. */
    default String describe() {
        return Comparisons.describe(this);
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableComparison.Builder {
        Builder() {}
    }
}
