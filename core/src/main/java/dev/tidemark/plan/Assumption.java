package dev.tidemark.plan;

import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** Something about the data that must hold for a converted model to equal its rebuild. */
@Value.Immutable
public interface Assumption {
    /** A stable name such as {@code NO_DELETES}. Later releases add codes. */
    String code();

    /** The unquoted name of the relation that it is about. */
    Optional<String> relation();

    /** The {@code unique_id} of the node that it is about, which may lie several models upstream. */
    Optional<String> nodeId();

    /** The columns of that node that it is about, with no quotes; empty when it is about whole rows. */
    List<String> columns();

    /** Whether it is one of the base assumptions, which a {@code SAFE} plan makes too. False by default. */
    @Value.Default
    default boolean base() {
        return false;
    }

    /** What must hold and what happens otherwise, for people. */
    String message();

    /**
     * A query whose {@code violations} counts the breaches in today's data, where SQL can check it. It is never run for
     * you.
     */
    Optional<String> checkSql();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableAssumption.Builder {
        Builder() {}
    }
}
