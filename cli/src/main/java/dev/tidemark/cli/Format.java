package dev.tidemark.cli;

import java.nio.file.Path;
import java.util.Locale;

/** The values of {@code --format}. */
enum Format {
    TABLE,
    JSON,
    CSV,
    MARKDOWN,
    HTML,
    DIFF;

    static final class Names extends Choices<Format> {
        Names() {
            super(Format.class);
        }
    }

    /** The format that a file's name suggests. */
    static Format of(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "json" -> JSON;
            case "csv" -> CSV;
            case "md", "markdown" -> MARKDOWN;
            case "html", "htm" -> HTML;
            case "diff", "patch" -> DIFF;
            default -> TABLE;
        };
    }
}
