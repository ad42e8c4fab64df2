package dev.tidemark.plan.file;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A tag of a model's file, or the text between two tags.
 *
 * @param body a tag's content without its delimiters and white space; empty for text
 */
public record Piece(Kind kind, int start, int end, String body) {
    private static final Pattern END_RAW = Pattern.compile("\\{%[-+]?\\s*endraw\\s*[-+]?%}");
    private static final Pattern NAMED_PARENT = Pattern.compile(
            "(ref|source)\\s*\\(\\s*(['\"])[^'\"]*\\2\\s*(,\\s*(\\w+\\s*=\\s*)?(['\"][^'\"]*['\"]|\\d+)\\s*){0,2}\\)");

    /** The kinds of piece. */
    public enum Kind {
        TEXT,
        EXPRESSION,
        STATEMENT,
        COMMENT
    }

    /** The first word of a tag, such as {@code if} or {@code ref}. */
    public String word() {
        int length = 0;
        while (length < body.length()
                && (Character.isLetterOrDigit(body.charAt(length)) || body.charAt(length) == '_')) {
            length++;
        }
        return body.substring(0, length);
    }

    /** Whether it is a call of dbt's {@code config}. */
    public boolean isConfig() {
        return kind == Kind.EXPRESSION
                && word().equals("config")
                && body.substring("config".length()).stripLeading().startsWith("(");
    }

    /** Whether it is a {@code ref} or a {@code source} whose arguments are literals. */
    public boolean namesAParent() {
        return kind == Kind.EXPRESSION && NAMED_PARENT.matcher(body).matches();
    }

    /** The pieces of a file, in order. */
    public static List<Piece> split(String file) {
        List<Piece> pieces = new ArrayList<>();
        int text = 0;
        int at = file.indexOf('{');
        while (at >= 0 && at + 1 < file.length()) {
            Piece tag = tagAt(file, at);
            if (tag == null) {
                at = file.indexOf('{', at + 1);
                continue;
            }
            pieces.add(new Piece(Kind.TEXT, text, at, ""));
            pieces.add(tag);
            text = tag.end;
            Matcher endRaw = tag.kind == Kind.STATEMENT && tag.body.equals("raw") ? END_RAW.matcher(file) : null;
            at = endRaw != null && endRaw.find(text) ? endRaw.start() : file.indexOf('{', text);
        }
        pieces.add(new Piece(Kind.TEXT, text, file.length(), ""));
        return pieces;
    }

    private static @Nullable Piece tagAt(String file, int start) {
        char opener = file.charAt(start + 1);
        if (opener == '#') {
            int close = file.indexOf("#}", start + 2);
            return new Piece(Kind.COMMENT, start, close < 0 ? file.length() : close + 2, "");
        }
        if (opener != '{' && opener != '%') {
            return null;
        }
        int close = Arguments.findOutside(file, start + 2, opener == '{' ? "}}" : "%}");
        int from = start + 2 < close && "-+".indexOf(file.charAt(start + 2)) >= 0 ? start + 3 : start + 2;
        int to = from < close && "-+".indexOf(file.charAt(close - 1)) >= 0 ? close - 1 : close;
        return new Piece(
                opener == '{' ? Kind.EXPRESSION : Kind.STATEMENT,
                start,
                Math.min(close + 2, file.length()),
                file.substring(from, to).strip());
    }
}
