package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** What is needed of {@code dbt_project.yml}: its variables and its target folder. */
final class ProjectFile {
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
            String text = SettingsText.read(file);
            LoadSettings lenient = LoadSettings.builder()
                    .setSchema(new CoreSchema())
                    .setAllowDuplicateKeys(true)
                    .setMaxAliasesForCollections(1_000)
                    .build();
            YamlLimits.check(file, new Parse(lenient).parseString(text));
            Object root = new Load(lenient).loadFromString(text);
            if (root != null && !(root instanceof Map)) {
                throw new InvalidInputException(file + " is not a YAML mapping." + remedy);
            }
            return new ProjectFile(file, mapping(root));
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
        if (!(settings.get("target-path") instanceof String path) || path.contains("{{")) {
            return "target";
        }
        try {
            return Path.of(path.replace('\\', '/')).toString();
        } catch (InvalidPathException e) {
            throw new InvalidInputException(file + ": target-path is not a path. Correct it.", e);
        }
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

    Optional<BigDecimal> number(String variable, int least, String flag) {
        Object value = variables().get(variable);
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

    private static Map<?, ?> mapping(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? map : Map.of();
    }
}
