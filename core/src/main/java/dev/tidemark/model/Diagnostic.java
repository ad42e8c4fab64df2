package dev.tidemark.model;

import org.immutables.value.Value;

/** Something that limits how far a result can be trusted. */
@Value.Immutable
public interface Diagnostic {
    /** A stable name such as {@code SHORT_HISTORY}. Later releases add codes. */
    String code();

    /** The cause and the remedy, for people. The wording may change. */
    String message();

    /** A code with its message. */
    static Diagnostic of(String code, String message) {
        return builder().code(code).message(message).build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableDiagnostic.Builder {
        Builder() {}
    }
}
