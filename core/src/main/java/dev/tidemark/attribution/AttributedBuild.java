package dev.tidemark.attribution;

import dev.tidemark.model.AttributedBy;
import org.immutables.value.Value;

/** The model that a statement builds. */
@Value.Immutable
public interface AttributedBuild {
    /** The model's {@code unique_id}. */
    String modelId();

    /** How that is known. */
    AttributedBy attributedBy();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableAttributedBuild.Builder {
        Builder() {}
    }
}
