package dev.tidemark.model;

import org.immutables.value.Value;

/** Counts of successful statements that wrote to a relation. */
@Value.Immutable
public interface DmlStats {
    /** INSERT and COPY statements. */
    long inserts();

    /** UPDATE statements. */
    long updates();

    /** DELETE and TRUNCATE statements, and wholesale replacements. */
    long deletes();

    /** MERGE statements, {@code INSERT ... REPLACE} and dbt's own delete+insert. */
    long merges();

    /** Whether nothing was seen. */
    default boolean isEmpty() {
        return inserts() == 0 && updates() == 0 && deletes() == 0 && merges() == 0;
    }

    /** Whether there were inserts and nothing else. */
    default boolean isInsertsOnly() {
        return inserts() > 0 && updates() == 0 && deletes() == 0 && merges() == 0;
    }

    /** The sum of these counts and the other's. */
    default DmlStats plus(DmlStats other) {
        return of(
                inserts() + other.inserts(),
                updates() + other.updates(),
                deletes() + other.deletes(),
                merges() + other.merges());
    }

    /** Rejects negative counts. */
    @Value.Check
    default void check() {
        if (inserts() < 0 || updates() < 0 || deletes() < 0 || merges() < 0) {
            throw new IllegalArgumentException("DML counts cannot be negative");
        }
    }

    /** No statements. */
    static DmlStats none() {
        return of(0, 0, 0, 0);
    }

    /** The four counts. */
    static DmlStats of(long inserts, long updates, long deletes, long merges) {
        return builder()
                .inserts(inserts)
                .updates(updates)
                .deletes(deletes)
                .merges(merges)
                .build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableDmlStats.Builder {
        Builder() {}
    }
}
