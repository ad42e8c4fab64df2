package dev.tidemark.cli.terminal;

import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds out what standard output is attached to. */
public final class TerminalProbe {
    /** The least width that the tables fit. */
    public static final int MIN_WIDTH = 40;

    private static final int USUAL_WIDTH = 80;
    private static final Pattern LAST_NUMBER = Pattern.compile("(?:\\d+ )?(\\d{1,5})");

    private TerminalProbe() {}

    /** Whether a person's terminal is on the other end. */
    @SuppressWarnings("SystemConsoleNull")
    public static boolean isInteractive() {
        Console console = System.console();
        try {
            // Some JDKs from 22 on give a console even when output is redirected, and have this method to tell.
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException olderJdk) {
            return true;
        }
    }

    /** Whether the environment allows colour on a terminal. */
    public static boolean allowsColor(Map<String, String> environment) {
        return environment.getOrDefault("NO_COLOR", "").isEmpty() && !"dumb".equals(environment.get("TERM"));
    }

    /** The width: from {@code COLUMNS}, or else the terminal's own, or else unlimited. */
    public static int width(Map<String, String> environment) {
        return columns(environment.getOrDefault("COLUMNS", ""))
                .orElseGet(() -> isInteractive() ? columns(sttySize()).orElse(USUAL_WIDTH) : Terminal.UNLIMITED);
    }

    private static Optional<Integer> columns(String text) {
        Matcher matcher = LAST_NUMBER.matcher(text.strip());
        return matcher.matches()
                ? Optional.of(Integer.parseInt(matcher.group(1)))
                        .filter(width -> width > 0)
                        .map(width -> Math.max(width, MIN_WIDTH))
                : Optional.empty();
    }

    private static String sttySize() {
        ProcessBuilder stty = new ProcessBuilder("stty", "size")
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        try (InputStream answer = stty.start().getInputStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.US_ASCII);
        } catch (IOException noStty) {
            return "";
        }
    }
}
