package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter err = new StringWriter();
    private final AtomicLong seconds = new AtomicLong();

    @Test
    void aLogGetsNothingAtFirstAndThenALineEveryTenSeconds() {
        Progress progress = progress(false);

        for (long second = 0; second <= 15; second++) {
            seconds.set(second);
            progress.statementsRead(second * 1000);
        }
        progress.clear();

        assertThat(err.toString().lines())
                .containsExactly(
                        "Reading the history: 2,000 statements so far",
                        "Reading the history: 12,000 statements so far");
    }

    @Test
    void aTerminalGetsOneLineThatIsWipedAtTheEnd() {
        Progress progress = progress(true);
        seconds.set(3);

        progress.statementsRead(5);
        progress.clear();

        String line = "Reading the history: 5 statements so far";
        assertThat(err).hasToString(line + "\r" + " ".repeat(line.length()) + "\r");
    }

    private Progress progress(boolean redraws) {
        return new Progress(new PrintWriter(err), redraws, () -> TimeUnit.SECONDS.toNanos(seconds.get()));
    }
}
