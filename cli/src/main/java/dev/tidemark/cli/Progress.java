package dev.tidemark.cli;

import dev.tidemark.format.Amounts;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Tells the user that a long read is under way. A read that ends within two seconds prints nothing. */
final class Progress {
    private static final Duration QUIET_START = Duration.ofSeconds(2);
    private static final Duration REDRAW_INTERVAL = Duration.ofMillis(200);
    private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

    private final PrintWriter err;
    private final boolean redraws;
    private final LongSupplier nanoTime;
    private long due;
    private int drawnWidth;

    /** On a terminal one line is redrawn; a log gets a new line now and then. */
    Progress(PrintWriter err, boolean redraws, LongSupplier nanoTime) {
        this.err = err;
        this.redraws = redraws;
        this.nanoTime = nanoTime;
        due = nanoTime.getAsLong() + QUIET_START.toNanos();
    }

    synchronized void statementsRead(long count) {
        long now = nanoTime.getAsLong();
        if (now - due < 0) {
            return;
        }
        due = now + (redraws ? REDRAW_INTERVAL : LOG_INTERVAL).toNanos();
        String line = "Reading the history: " + Amounts.count(count, "statement") + " so far";
        if (redraws) {
            // The cursor goes back to the start, so that an error message overwrites the line.
            err.print(line + "\r");
            drawnWidth = line.length();
        } else {
            err.println(line);
        }
        err.flush();
    }

    synchronized void clear() {
        if (drawnWidth > 0) {
            err.print(" ".repeat(drawnWidth) + "\r");
            err.flush();
            drawnWidth = 0;
        }
    }
}
