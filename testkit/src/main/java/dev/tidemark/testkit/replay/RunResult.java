package dev.tidemark.testkit.replay;

import java.util.Optional;
import org.immutables.value.Value;

/** What became of one {@code dbt run}. */
@Value.Immutable
public interface RunResult {
    /** How a run ended. */
    enum Status {
        /** The model was built. */
        SUCCEEDED,
        /** dbt or the warehouse would have failed too, and the table is as they would leave it. */
        FAILED,
        /** The engine could not render the model or run its query. That says nothing about the warehouse. */
        NOT_RUNNABLE
    }

    /** How it ended. */
    Status status();

    /** Why it did not succeed. */
    Optional<String> message();

    /** Whether it changed a table that was there, and did not build a new one. */
    boolean incremental();

    /** Whether the model was built. */
    default boolean succeeded() {
        return status() == Status.SUCCEEDED;
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableRunResult.Builder {
        Builder() {}
    }
}
