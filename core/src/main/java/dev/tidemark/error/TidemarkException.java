package dev.tidemark.error;

import org.jspecify.annotations.Nullable;

/**
 * The root of Tidemark's exceptions, and the one for trouble that is not the caller's, such as a warehouse that
 * refuses. A message names the cause and the remedy, and holds no query text or secret. Later releases may add
 * subclasses.
 */
public class TidemarkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no underlying cause. */
    public TidemarkException(String message) {
        super(message);
    }

    /** Creates an exception that keeps its cause. */
    public TidemarkException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
