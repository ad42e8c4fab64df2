package dev.tidemark.internal;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps users' text as text inside a dbt model file. */
public final class Jinja {
    private static final Pattern TAG_OPENER = Pattern.compile("\\{(?=[{%#])");

    private Jinja() {}

    /** A Jinja string literal holding exactly this text. */
    public static String string(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "\\'")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r") + "'";
    }

    /** A Jinja list of string literals. */
    public static String list(List<String> texts) {
        return texts.stream().map(Jinja::string).collect(Collectors.joining(", ", "[", "]"));
    }

    /** One string literal for one text, and a list for several: the two forms of {@code unique_key}. */
    public static String stringOrList(List<String> texts) {
        return texts.size() == 1 ? string(texts.get(0)) : list(texts);
    }

    /** Template text that renders as exactly this SQL. */
    public static String verbatim(String sql) {
        return sql.indexOf('{') < 0 ? sql : TAG_OPENER.matcher(sql).replaceAll("{{ '{' }}");
    }

    /** An expression that stops dbt with this message as soon as it parses the model. */
    public static String failure(String message) {
        return "exceptions.raise_compiler_error(" + string(message) + ")";
    }
}
