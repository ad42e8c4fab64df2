package dev.tidemark.model;

import java.time.Duration;
import java.time.Instant;

/**
 * A span of time.
 *
 * @param from the first instant inside it
 * @param to the first instant after it
 */
public record Window(Instant from, Instant to) {
    /** Rejects a window that ends before it starts. */
    public Window {
        if (to.isBefore(from)) {
            throw new IllegalArgumentException("The window ends at " + to + ", before its start at " + from);
        }
    }

    /** The given number of 24-hour days that end at {@code to}. */
    public static Window ofDaysBefore(Instant to, int days) {
        return new Window(to.minus(Duration.ofDays(days)), to);
    }

    /** Whether the instant is in [from, to). */
    public boolean contains(Instant instant) {
        return !instant.isBefore(from) && instant.isBefore(to);
    }
}
