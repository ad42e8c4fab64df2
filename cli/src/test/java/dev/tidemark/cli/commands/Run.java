package dev.tidemark.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** One run of the command line. */
record Run(int exitCode, String out, String err) {
    static Run of(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
        return new Run(exitCode, out.toString(), err.toString());
    }

    JsonNode json() throws IOException {
        assertThat(exitCode).as(err).isZero();
        return new ObjectMapper().readTree(out);
    }

    void assertRefused(String... words) {
        assertThat(err)
                .contains(words)
                .doesNotContain("Exception", "Internal error")
                .hasLineCount(1);
        assertThat(out).isEmpty();
        assertThat(exitCode).isEqualTo(2);
    }
}
