package dev.tidemark.plan;

import dev.tidemark.model.Identifier;
import java.util.List;
import org.immutables.value.Value;

/** A direct parent of a converted model whose new and changed rows an incremental run finds. */
@Value.Immutable
public interface DrivingInput {
    /** The parent's {@code unique_id}. */
    String nodeId();

    /** Its column that tells which rows are recent. */
    Identifier watermark();

    /** Whether that is a change or load time, which finds changed rows too, and not an event time or a sequence. */
    boolean findsChanges();

    /** Sets of its columns that are known or assumed to be unique; empty when there is none. */
    List<List<Identifier>> keys();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableDrivingInput.Builder {
        Builder() {}
    }
}
