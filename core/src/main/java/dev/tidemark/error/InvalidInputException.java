package dev.tidemark.error;

import org.jspecify.annotations.Nullable;

/** A file, an option or a name that the caller gave cannot be used. */
public final class InvalidInputException extends TidemarkException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no underlying cause. */
    public InvalidInputException(String message) {
        super(message);
    }

    /** Creates an exception that keeps its cause. */
    public InvalidInputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
