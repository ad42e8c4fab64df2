package dev.tidemark.model;

import java.util.List;
import org.immutables.value.Value;

/** The columns by which rows are matched and replaced. */
@Value.Immutable
public interface UniqueKey {
    /** One column or more. */
    List<Identifier> columns();

    /** Why the key is believed. */
    KeyEvidence evidence();

    /** Rejects an empty key. */
    @Value.Check
    default void check() {
        if (columns().isEmpty()) {
            throw new IllegalArgumentException("A key needs at least one column");
        }
    }

    /** A key of these columns. */
    static UniqueKey of(KeyEvidence evidence, List<Identifier> columns) {
        return builder().evidence(evidence).columns(columns).build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableUniqueKey.Builder {
        Builder() {}
    }
}
