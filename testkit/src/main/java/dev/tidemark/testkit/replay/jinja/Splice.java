package dev.tidemark.testkit.replay.jinja;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A model's compiled SQL with the Jinja that depends on {@code is_incremental()} put back. dbt has already run all its
 * other macros, so they are no obstacle.
 *
 * @param template the Jinja that was put back, between variables
 * @param vars the compiled SQL that those variables hold, which so stays text
 */
public record Splice(String template, Map<String, Object> vars) {
    private static final int ANCHOR = 120;
    private static final Pattern WORD = Pattern.compile("\\w+");
    private static final Pattern SET = Pattern.compile("\\{%-?\\s*set\\s+(\\w+)\\s*=");

    /**
     * Splices the two texts; empty unless each such part is found exactly once in the compiled SQL, between the text
     * that its author put around it.
     *
     * @param names {@code is_incremental} and the macros that call it
     * @param renderings what a piece of Jinja gives on a first build and on an incremental run
     */
    public static Optional<Splice> of(
            String raw, String compiled, Set<String> names, Function<String, List<String>> renderings) {
        int[] offsets = IntStream.range(0, compiled.length())
                .filter(at -> !Character.isWhitespace(compiled.charAt(at)))
                .toArray();
        String dense = dense(compiled);
        List<Tags.Tag> parts = outermost(raw);
        StringBuilder template = new StringBuilder();
        Map<String, Object> vars = new HashMap<>();
        int copied = 0;
        for (int i = 0; i < parts.size(); i++) {
            String part = raw.substring(parts.get(i).start(), parts.get(i).end());
            if (part.startsWith("{#") || words(part).noneMatch(names::contains)) {
                continue;
            }
            String jinja = settings(raw, parts.subList(0, i), part) + part;
            String before = dense(raw.substring(
                    i == 0 ? 0 : parts.get(i - 1).end(), parts.get(i).start()));
            String after = dense(raw.substring(
                    parts.get(i).end(), i + 1 < parts.size() ? parts.get(i + 1).start() : raw.length()));
            String lead = before.substring(Math.max(0, before.length() - ANCHOR));
            String tail = after.substring(0, Math.min(after.length(), ANCHOR));
            boolean endsTheFile = i + 1 == parts.size() && after.length() <= ANCHOR;
            Optional<Gap> gap = renderings.apply(jinja).stream()
                    .map(Splice::dense)
                    .sorted(Comparator.comparing(String::length).reversed())
                    .flatMap(text -> find(dense, lead + text + tail, endsTheFile)
                            .map(at -> new Gap(at + lead.length(), at + lead.length() + text.length()))
                            .stream())
                    .findFirst();
            int start = gap.map(found -> found.start() == 0 ? 0 : offsets[found.start() - 1] + 1)
                    .orElse(-1);
            // A part that sets a variable changes text elsewhere.
            if (start < copied
                    || parts.get(i).name().equals("set")
                    || SET.matcher(part).find()) {
                return Optional.empty();
            }
            template.append(keep(compiled.substring(copied, start), vars))
                    .append('\n')
                    .append(jinja)
                    .append('\n');
            int end = gap.orElseThrow().end();
            copied = end == offsets.length ? compiled.length() : offsets[end];
        }
        boolean spliced = !vars.isEmpty();
        template.append(keep(compiled.substring(copied), vars));
        return spliced ? Optional.of(new Splice(template.toString(), vars)) : Optional.empty();
    }

    private record Gap(int start, int end) {}

    private static Optional<Integer> find(String text, String wanted, boolean atTheEnd) {
        if (atTheEnd) {
            return text.endsWith(wanted) ? Optional.of(text.length() - wanted.length()) : Optional.empty();
        }
        int at = text.indexOf(wanted);
        return at >= 0 && at == text.lastIndexOf(wanted) ? Optional.of(at) : Optional.empty();
    }

    /** The line end keeps a comment closed, even where the Jinja after it trims white space. */
    private static String keep(String sql, Map<String, Object> vars) {
        String name = "tidemark_compiled_" + vars.size();
        vars.put(name, "\n" + sql + "\n");
        return "{{ var('" + name + "') }}";
    }

    /** The earlier {@code set} tags whose variables the part names. */
    private static String settings(String raw, List<Tags.Tag> earlier, String part) {
        Set<String> words = words(part).collect(Collectors.toSet());
        return earlier.stream()
                .map(tag -> raw.substring(tag.start(), tag.end()))
                .filter(tag -> SET.matcher(tag).results().anyMatch(set -> words.contains(set.group(1))))
                .collect(Collectors.joining());
    }

    /** The tags outside any block, with each block as one. */
    private static List<Tags.Tag> outermost(String raw) {
        List<Tags.Tag> parts = new ArrayList<>();
        Deque<Tags.Tag> open = new ArrayDeque<>();
        for (Tags.Tag tag : Tags.of(raw)) {
            boolean setsBlock = tag.name().equals("set")
                    && !raw.substring(tag.start(), tag.end()).contains("=");
            if (setsBlock || tag.name().matches("if|for|macro|call|filter")) {
                open.push(tag);
            } else if (open.isEmpty()) {
                parts.add(tag);
            } else if (tag.name().startsWith("end")) {
                Tags.Tag first = open.pop();
                if (open.isEmpty()) {
                    parts.add(new Tags.Tag(first.start(), tag.end(), first.name()));
                }
            }
        }
        return parts;
    }

    /** The words of a piece of Jinja, among them the macros that it calls. */
    public static Stream<String> words(String jinja) {
        return WORD.matcher(jinja).results().map(MatchResult::group);
    }

    private static String dense(String text) {
        StringBuilder dense = new StringBuilder();
        text.chars().filter(c -> !Character.isWhitespace(c)).forEach(c -> dense.append((char) c));
        return dense.toString();
    }
}
