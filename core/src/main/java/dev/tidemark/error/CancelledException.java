package dev.tidemark.error;

/** The calling thread was interrupted, and the work stopped. The thread's interrupt flag stays set. */
public final class CancelledException extends TidemarkException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public CancelledException() {
        super("Stopped because the thread was interrupted");
    }

    /** Throws if the current thread has been interrupted. Long loops call this now and then. */
    public static void throwIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancelledException();
        }
    }
}
