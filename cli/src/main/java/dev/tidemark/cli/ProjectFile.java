package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** What is needed of {@code dbt_project.yml}: its variables and its target folder. */
final class ProjectFile {
    private static final int LARGEST_BYTES = 3_000_000;
    private static final int DEEPEST = 200;

    private final Path file;
    private final Map<?, ?> settings;

    private ProjectFile(Path file, Map<?, ?> settings) {
        this.file = file;
        this.settings = settings;
    }

    /** A missing file has no settings. */
    static ProjectFile read(Path file) {
        if (!Files.exists(file)) {
            return new ProjectFile(file, Map.of());
        }
        String remedy = " Correct it; `dbt parse` checks it too.";
        try {
            String text = text(file);
            LoadSettings lenient = LoadSettings.builder()
                    .setSchema(new CoreSchema())
                    .setAllowDuplicateKeys(true)
                    .setMaxAliasesForCollections(1_000)
                    .build();
            requireShallow(file, new Parse(lenient).parseString(text));
            Object root = new Load(lenient).loadFromString(text);
            if (root != null && !(root instanceof Map)) {
                throw new InvalidInputException(file + " is not a YAML mapping." + remedy);
            }
            return new ProjectFile(file, mapping(root));
        } catch (IOException e) {
            throw new InvalidInputException(file + " cannot be read. Check that it is a file, and its permissions.", e);
        } catch (MarkedYamlEngineException e) {
            throw new InvalidInputException(file
                    + e.getProblemMark()
                            .map(mark -> ", line " + (mark.getLine() + 1))
                            .orElse("") + ": this is not valid YAML (" + e.getProblem() + ")." + remedy);
        } catch (YamlEngineException | NumberFormatException e) {
            throw new InvalidInputException(file + " is not valid YAML." + remedy);
        }
    }

    String targetPath() {
        return settings.get("target-path") instanceof String path && !path.contains("{{")
                ? path.replace('\\', '/')
                : "target";
    }

    /** All the variables that have a value, where the project's own section beats the global one. */
    Map<String, Object> variables() {
        Map<?, ?> global = mapping(settings.get("vars"));
        Map<String, Object> variables = new HashMap<>();
        for (Map<?, ?> section :
                List.of(global, mapping(global.get(settings.get("name") instanceof String name ? name : "")))) {
            section.forEach((name, value) -> {
                if (value != null) {
                    variables.put(String.valueOf(name), value);
                }
            });
        }
        return variables;
    }

    Optional<Integer> wholeNumber(String variable, int least, String flag) {
        return number(variable, least, flag).map(value -> {
            try {
                return value.intValueExact();
            } catch (ArithmeticException e) {
                throw bad(variable, "a whole number", least, flag);
            }
        });
    }

    /** The variable, where the project's own section of {@code vars} beats the global one, as in dbt. */
    Optional<BigDecimal> number(String variable, int least, String flag) {
        Map<?, ?> variables = mapping(settings.get("vars"));
        Object scoped = settings.get("name") instanceof String name
                ? mapping(variables.get(name)).get(variable)
                : null;
        Object value = scoped != null ? scoped : variables.get(variable);
        if (value == null) {
            return Optional.empty();
        }
        String written = value instanceof Number || value instanceof String
                ? value.toString().strip().replace("_", "")
                : "";
        if (!written.matches("\\+?(\\d{1,18}\\.?\\d{0,18}|\\.\\d{1,18})([eE][+-]?\\d\\d?)?")
                || new BigDecimal(written).doubleValue() < least) {
            throw bad(variable, "a number", least, flag);
        }
        return Optional.of(new BigDecimal(written));
    }

    private InvalidInputException bad(String variable, String kind, int least, String flag) {
        return new InvalidInputException(file + ": the variable " + variable + " is not " + kind + " from " + least
                + " up. Correct it, or give " + flag + ".");
    }

    private static String text(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(LARGEST_BYTES + 1);
        }
        if (bytes.length > LARGEST_BYTES) {
            throw new InvalidInputException(file + " is past the limit of 3 MB. Check that it is dbt's project file.");
        }
        boolean littleEndian = bytes.length > 1 && (bytes[0] == (byte) 0xff || bytes[1] == 0);
        boolean bigEndian = bytes.length > 1 && (bytes[0] == (byte) 0xfe || bytes[0] == 0);
        return new String(
                        bytes,
                        littleEndian
                                ? StandardCharsets.UTF_16LE
                                : bigEndian ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_8)
                .replace("\uFEFF", "");
    }

    // The loader recurses, and the parser does not.
    private static void requireShallow(Path file, Iterable<Event> events) {
        int depth = 0;
        for (Event event : events) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > DEEPEST) {
                throw new InvalidInputException(file + " is past the limit of " + DEEPEST
                        + " levels of nesting. Check that it is dbt's project file.");
            }
        }
    }

    private static Map<?, ?> mapping(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? map : Map.of();
    }
}
