package dev.tidemark.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.immutables.value.Value;

/** One statement of a query history. */
@Value.Immutable
public interface QueryRecord {
    /** The warehouse's id for it. Records with the same id are the same statement. */
    String id();

    /** Its SQL; empty when the warehouse withholds it. Left out of {@code toString}. */
    @Value.Redacted
    String text();

    /** When it started. */
    Instant start();

    /** Whether it finished without an error. */
    boolean succeeded();

    /** Bytes that it read. */
    long bytesScanned();

    /** How long it ran, without queueing where the history tells the two apart. Zero by default. */
    @Value.Default
    default Duration executionTime() {
        return Duration.ZERO;
    }

    /** The session that sent it. */
    Optional<String> sessionId();

    /** The warehouse's word for its kind, such as {@code MERGE}. Used only when there is no text. */
    Optional<String> statementType();

    /** The session's database, which completes partial names. */
    Optional<String> currentDatabase();

    /** The session's schema, which completes partial names. */
    Optional<String> currentSchema();

    /** Its query tags. dbt's are {@code node_id} and {@code dbt_model_name}, with or without a leading {@code @@}. */
    @Value.Redacted
    Map<String, String> tags();

    /** Rows that it stored; absent when the history does not say. */
    OptionalLong rowsWritten();

    /** Compute that the warehouse bills for it, in the unit of {@link QueryHistory#metering()}. */
    OptionalDouble computeUnits();

    /** The price of that compute, where the warehouse publishes one, in the currency of the metering. */
    OptionalDouble cost();

    /** How many statements of the same shape it stands for, where the warehouse grouped them. One by default. */
    @Value.Default
    default long count() {
        return 1;
    }

    /** Rejects impossible amounts. */
    @Value.Check
    default void check() {
        if (bytesScanned() < 0 || executionTime().isNegative() || count() < 1) {
            throw new IllegalArgumentException(
                    "Statement " + id() + " has negative bytes or time, or a count below one");
        }
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableQueryRecord.Builder {
        Builder() {}
    }
}
