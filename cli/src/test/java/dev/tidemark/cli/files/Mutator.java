package dev.tidemark.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.error.InvalidInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Damages a text file in a few places. The same seed always does the same damage. */
public final class Mutator {
    private static final Pattern VALUE = Pattern.compile("\"[^\"\n]{0,200}\"|[\\w.+-]+|\\[]|\\{}");
    private static final List<String> VALUES = List.of(
            ("|null|true|0|-1|1.5|1e999999999|1e-999999999|1e308|NaN|2147483647|9223372036854775807|99999999999999999999"
                            + "|999999999999999|[]|{}|[null]|[[]]|{\"a\":null}|\"\"|\" \"|\".\"|\"\\ud800\"|\"\\u0000\"|\"{{\""
                            + "|\"+999999999-12-31T23:59:59Z\"|\"PT-1S\"|\"PT2562047788015215H\"|&a [*a]|!!int x|!!binary x|? [a]|<<")
                    .split("\\|", -1));
    private static final String MARKS = "\",;:{}[]\\\n\r\t '#*&!%\0\u00ff";

    private final Random random;

    public Mutator(long seed) {
        random = new Random(seed);
    }

    /** Has the file read under that many kinds of damage, and restores it. The reader may only refuse it by name. */
    public void check(Path file, int times, Consumer<Path> reader) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        int refused = 0;
        for (int i = 0; i < times; i++) {
            Files.write(file, damage(whole));
            try {
                reader.accept(file);
            } catch (InvalidInputException e) {
                assertThat(e).hasMessageContaining(file.toString()).hasMessageNotContaining("Exception");
                refused++;
            }
        }
        Files.write(file, whole);
        assertThat(refused).as("refused").isBetween(1, times - 1);
    }

    private byte[] damage(byte[] whole) {
        StringBuilder text = new StringBuilder(new String(whole, StandardCharsets.ISO_8859_1));
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            edit(text);
        }
        return text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    private void edit(StringBuilder text) {
        int at = random.nextInt(text.length());
        int lineStart = text.lastIndexOf("\n", at) + 1;
        int lineEnd = Math.max(lineStart, text.indexOf("\n", lineStart) + 1);
        switch (random.nextInt(16)) {
            case 0 -> text.setLength(at);
            case 1 -> text.setCharAt(at, (char) random.nextInt(256));
            case 2 -> text.insert(at, MARKS.charAt(random.nextInt(MARKS.length())));
            case 3 -> text.delete(at, at + random.nextInt(40));
            case 4 -> text.delete(lineStart, lineEnd);
            case 5 -> text.insert(lineStart, text.substring(lineStart, lineEnd));
            default -> replaceValue(text);
        }
    }

    /** Most edits keep the syntax whole, so that they get past the parser. */
    private void replaceValue(StringBuilder text) {
        List<MatchResult> values = VALUE.matcher(text.toString()).results().toList();
        if (!values.isEmpty()) {
            MatchResult value = values.get(random.nextInt(values.size()));
            text.replace(
                    value.start(),
                    value.end(),
                    random.nextInt(3) == 0
                            ? values.get(random.nextInt(values.size())).group()
                            : VALUES.get(random.nextInt(VALUES.size())));
        }
    }
}
