package dev.tidemark.testkit.replay.jinja;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the tags of a template, and respells the Jinja that Jinjava would reject. */
public final class Tags {
    private static final Pattern OPENING = Pattern.compile("\\{[{%#]");
    private static final Pattern NAME = Pattern.compile("\\{%[-+]?\\s*(\\w+)");
    private static final Pattern END_OF_RAW = Pattern.compile("\\{%[-+]?\\s*endraw\\s*[-+]?%}");
    /** A string, or a sign that Jinjava would take into the number after it, or a comma before a closing bracket. */
    private static final Pattern TRAP = Pattern.compile(
            "('(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")|(?<=[\\w)\\]])\\s?([-+])(?=\\d)|,(?=\\s*+[)\\]}])",
            Pattern.DOTALL);

    private Tags() {}

    /**
     * An expression, a statement, a comment or a whole raw block.
     *
     * @param name a statement's first word; empty for the others
     */
    public record Tag(int start, int end, String name) {}

    /** The tags in order. One that is not closed runs to the end. */
    public static List<Tag> of(String template) {
        List<Tag> tags = new ArrayList<>();
        Matcher opening = OPENING.matcher(template);
        int at = 0;
        while (opening.find(at)) {
            Matcher name = NAME.matcher(template).region(opening.start(), template.length());
            String word = name.lookingAt() ? name.group(1) : "";
            at = end(template, opening.start());
            if (word.equals("raw")) {
                Matcher close = END_OF_RAW.matcher(template);
                at = close.find(at) ? close.end() : template.length();
            }
            tags.add(new Tag(opening.start(), at, word));
        }
        return tags;
    }

    static String respell(String template) {
        StringBuilder respelled = new StringBuilder();
        int copied = 0;
        for (Tag tag : of(template)) {
            if (!tag.name().equals("raw")) {
                respelled.append(template, copied, tag.start());
                respelled.append(TRAP.matcher(template.substring(tag.start(), tag.end()))
                        .replaceAll(trap -> trap.group(1) != null ? "$1" : trap.group(2) != null ? " $2 " : ""));
                copied = tag.end();
            }
        }
        return respelled.append(template, copied, template.length()).toString();
    }

    private static int end(String template, int start) {
        char kind = template.charAt(start + 1);
        String closing = kind == '{' ? "}}" : kind + "}";
        char quote = 0;
        int braces = 0;
        for (int at = start + 2; at < template.length(); at++) {
            char c = template.charAt(at);
            if (quote != 0) {
                at += c == '\\' ? 1 : 0;
                quote = c == quote ? 0 : quote;
            } else if (braces == 0 && template.startsWith(closing, at)) {
                return at + 2;
            } else if (kind != '#') {
                quote = c == '\'' || c == '"' ? c : 0;
                braces += c == '{' ? 1 : c == '}' ? -1 : 0;
            }
        }
        return template.length();
    }
}
