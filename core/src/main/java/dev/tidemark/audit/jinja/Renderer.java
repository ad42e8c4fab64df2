package dev.tidemark.audit.jinja;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Follows a model's Jinja, and the macros that it calls, for one kind of run. */
final class Renderer {
    private static final int MAX_DEPTH = 60;
    private static final int MAX_WORK = 10_000_000;
    private static final int WORK_OF_A_STEP = 20;
    private static final String RETURNED = "return value";

    private final Macros macros;
    private final boolean incremental;
    private final Map<String, Term> statementResults = new HashMap<>();
    private final List<Sketch.Branch> branches = new ArrayList<>();
    private final NavigableMap<Integer, Integer> lines = new TreeMap<>();
    private final StringBuilder sql = new StringBuilder();
    private int line = 1;
    private int captures;
    private int depth;
    private int work;
    private int incrementalChecks;
    private boolean testsResult;

    Renderer(Macros macros, boolean incremental) {
        this.macros = macros;
        this.incremental = incremental;
    }

    Sketch render(String template) {
        render(Tag.split(template), new HashMap<>(), sql);
        return new Sketch(sql.toString(), lines, branches, testsResult);
    }

    private void render(List<Tag> tags, Map<String, Term> variables, StringBuilder out) {
        enter();
        int at = 0;
        while (at < tags.size() && !variables.containsKey(RETURNED)) {
            Tag tag = tags.get(at);
            if (captures == 0) {
                line = tag.line();
                lines.put(sql.length(), line);
            }
            int end = tag.opensBlock() ? next(tags, at, Set.of()) : at;
            if (end > at) {
                block(tags.subList(at, end + 1), variables, out);
            } else {
                single(tag, variables, out);
            }
            at = end + 1;
        }
        leave();
    }

    /** The index of the block's end tag, or of the first of its own tags with one of these keywords. */
    private int next(List<Tag> tags, int from, Set<String> keywords) {
        int open = 0;
        for (int at = from + 1; at < tags.size(); at++) {
            Tag tag = tags.get(at);
            boolean ends = tag.keyword().startsWith("end");
            if (open == 0 && (ends || keywords.contains(tag.keyword()))) {
                spend(at - from);
                return at;
            }
            open += tag.opensBlock() ? 1 : ends ? -1 : 0;
        }
        throw new UnreadableTemplate();
    }

    private void single(Tag tag, Map<String, Term> variables, StringBuilder out) {
        if (tag.kind() == Tag.Kind.TEXT) {
            if (captures == 0) {
                markLines(tag);
            }
            out.append(counted(tag.text()));
        } else if (tag.keyword().equals("set")) {
            String[] sides = tag.text().split("=", 2);
            variables.put(sides[0].strip(), evaluate(sides[1], variables));
        } else if (tag.text().matches("(?s)return\\s*\\(.*")) {
            variables.put(RETURNED, evaluate(tag.text().substring("return".length()), variables));
        } else if (tag.kind() == Tag.Kind.EXPRESSION) {
            out.append(counted(evaluate(tag.text(), variables).text()));
        }
    }

    private void markLines(Tag text) {
        int next = text.line();
        for (int at = text.text().indexOf('\n'); at >= 0; at = text.text().indexOf('\n', at + 1)) {
            lines.put(sql.length() + at + 1, ++next);
        }
    }

    private void block(List<Tag> block, Map<String, Term> variables, StringBuilder out) {
        Tag head = block.get(0);
        List<Tag> body = block.subList(1, block.size() - 1);
        switch (head.keyword()) {
            case "if" -> conditional(block, variables, out);
            case "set" -> variables.put(head.text(), capture(body, variables));
            case "call" ->
                statementResults.put(evaluate(head.text(), variables).text(), Term.resultOf(capture(body, variables)));
            case "for" -> {
                // One turn shows the loop's shape.
                Map<String, Term> inner = new HashMap<>(variables);
                inner.put("loop", Term.UNKNOWN);
                render(body, inner, out);
            }
            default -> out.append(Sketch.UNKNOWN);
        }
    }

    private void conditional(List<Tag> block, Map<String, Term> variables, StringBuilder out) {
        int checksBefore = incrementalChecks;
        int at = 0;
        while (at < block.size() - 1) {
            Tag head = block.get(at);
            int end = next(block, at, Set.of("elif", "else"));
            List<Tag> body = block.subList(at + 1, end);
            if (head.keyword().equals("else") || holds(head, body, variables)) {
                boolean onlyThisKindOfRun = incrementalChecks > checksBefore;
                int start = out.length();
                int firstLine = line;
                render(body, variables, out);
                if (onlyThisKindOfRun) {
                    branches.add(new Sketch.Branch(out.substring(start), firstLine));
                }
                return;
            }
            at = end;
        }
    }

    /** A condition in doubt is taken to hold when it leads to the incremental logic. */
    private boolean holds(Tag head, List<Tag> body, Map<String, Term> variables) {
        int checksBefore = incrementalChecks;
        Term condition = evaluate(head.text(), variables);
        if (condition.truth().isPresent()) {
            return condition.is(true);
        }
        testsResult |= Arrays.stream(head.text().split("\\W+"))
                .map(variables::get)
                .anyMatch(value ->
                        value != null && value.isResult() && value.text().contains(Sketch.TARGET));
        return incrementalChecks > checksBefore
                || head.text().contains("loop.first")
                || body.stream()
                        .anyMatch(tag -> tag.kind() != Tag.Kind.TEXT
                                && (tag.text().equals("this") || tag.text().contains("is_incremental")));
    }

    private Term capture(List<Tag> body, Map<String, Term> variables) {
        StringBuilder out = new StringBuilder();
        captures++;
        render(body, variables, out);
        captures--;
        return variables.getOrDefault(RETURNED, Term.of(out.toString()));
    }

    private Term evaluate(String expression, Map<String, Term> variables) {
        return new Evaluator(counted(expression), variables, this).value();
    }

    Term call(String name, Arguments arguments) {
        String bare = name.substring(name.lastIndexOf('.') + 1);
        return switch (bare) {
            case "is_incremental" -> {
                incrementalChecks++;
                yield Term.of(incremental);
            }
            case "config", "log", "print" -> Term.NOTHING;
            case "ref", "source" -> Term.of(Sketch.INPUT);
            // The manifest does not say whether the project overrides a variable's default.
            case "var", "env_var" -> Term.UNKNOWN;
            case "run_query", "get_single_value" -> Term.resultOf(Term.of(arguments.text(0, "query")));
            case "statement" -> Term.of(arguments.text(0, "name"));
            case "load_result" -> statementResults.getOrDefault(arguments.text(0, "name"), Term.UNKNOWN);
            case "dateadd" ->
                Term.of("dateadd(%s, %s, %s)"
                        .formatted(
                                arguments.text(0, "datepart"),
                                arguments.text(1, "interval"),
                                arguments.text(2, "from_date_or_timestamp")));
            case "date_trunc" ->
                Term.of("date_trunc('%s', %s)".formatted(arguments.text(0, "datepart"), arguments.text(1, "date")));
            case "current_timestamp" -> Term.of("current_timestamp");
            case "type_timestamp", "type_string", "type_int", "type_bigint", "type_float", "type_numeric" ->
                Term.of(bare);
            case "group_by" -> Term.of("group by all");
            default -> expand(macros.find(name), arguments);
        };
    }

    Term dispatch(String name, Arguments arguments) {
        return expand(macros.implementation(name), arguments);
    }

    private Term expand(Optional<String> source, Arguments arguments) {
        List<Tag> tags = Tag.split(counted(source.orElse("")).strip());
        if (tags.size() < 2 || !tags.get(0).keyword().equals("macro")) {
            return Term.UNKNOWN;
        }
        Map<String, Term> variables = new HashMap<>();
        new Evaluator(tags.get(0).text(), variables, this).bind(arguments);
        return capture(tags.subList(1, tags.size() - 1), variables);
    }

    void enter() {
        spend(WORK_OF_A_STEP);
        if (++depth > MAX_DEPTH) {
            throw new UnreadableTemplate();
        }
    }

    void leave() {
        depth--;
    }

    /** The text, once its length is counted against the limit that stops macros which multiply. */
    String counted(String text) {
        spend(text.length());
        return text;
    }

    private void spend(int amount) {
        work += amount;
        if (work > MAX_WORK) {
            throw new UnreadableTemplate();
        }
    }
}
