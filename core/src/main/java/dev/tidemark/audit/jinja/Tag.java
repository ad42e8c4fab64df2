package dev.tidemark.audit.jinja;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of a template.
 *
 * @param keyword a statement's first word
 * @param text literal text, an expression, or what follows a statement's keyword
 * @param line where it starts, counted from 1
 */
record Tag(Kind kind, String keyword, String text, int line) {
    private static final Pattern OPENER = Pattern.compile("\\{[{%#]");

    enum Kind {
        TEXT,
        EXPRESSION,
        STATEMENT
    }

    /** The pieces of a template, less its comments. */
    static List<Tag> split(String template) {
        List<Tag> tags = new ArrayList<>();
        Matcher opener = OPENER.matcher(template);
        int at = 0;
        int line = 1;
        while (at < template.length()) {
            int start = opener.find(at) ? opener.start() : template.length();
            int end = start > at ? start : end(template, start);
            String piece = template.substring(at, end);
            if (start > at) {
                tags.add(new Tag(Kind.TEXT, "", piece, line));
            } else if (!piece.startsWith("{#")) {
                tags.add(of(piece, line));
            }
            line += (int) piece.chars().filter(c -> c == '\n').count();
            at = end;
        }
        return tags;
    }

    private static int end(String template, int start) {
        char kind = template.charAt(start + 1);
        String closer = (kind == '{' ? '}' : kind) + "}";
        char quote = 0;
        int braces = 0;
        int at = start + 2;
        while (at < template.length()) {
            char c = template.charAt(at);
            if (quote != 0) {
                at += c == '\\' ? 1 : 0;
                quote = c == quote ? 0 : quote;
            } else if (braces == 0 && template.startsWith(closer, at)) {
                return at + 2;
            } else if (kind != '#') {
                quote = c == '\'' || c == '"' ? c : 0;
                braces += c == '{' ? 1 : c == '}' ? -1 : 0;
            }
            at++;
        }
        throw new UnreadableTemplate();
    }

    private static Tag of(String piece, int line) {
        String inside = piece.substring(2, piece.length() - 2)
                .replaceAll("^[-+]|-$", "")
                .strip();
        if (piece.startsWith("{{")) {
            return new Tag(Kind.EXPRESSION, "", inside, line);
        }
        String keyword = inside.split("\\W", 2)[0];
        return new Tag(
                Kind.STATEMENT, keyword, inside.substring(keyword.length()).strip(), line);
    }

    /** Whether an end tag must follow. */
    boolean opensBlock() {
        return switch (keyword) {
            case "if", "for", "macro", "call", "raw", "filter" -> true;
            case "set" -> !text.contains("=");
            default -> false;
        };
    }
}
