package dev.tidemark.plan.upstream;

import dev.tidemark.dbt.DbtProject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells what a piece of Jinja may do, in its own text or in that of any macro that it leads to. */
final class Macros {
    private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\(");
    private static final Pattern COMMENT = Pattern.compile("(?s)\\{#.*?#}");
    private static final Set<String> OF_DBT = Set.of("ref", "source", "config", "var", "env_var", "return", "log");

    private record Macro(String text, boolean own) {}

    private record Question(String macro, Predicate<String> test, boolean ownOnly) {}

    /** The macros with each name, under which those that dbt dispatches to are listed too. */
    private final Map<String, List<Macro>> byName = new HashMap<>();

    private final Map<Question, Boolean> answers = new ConcurrentHashMap<>();

    Macros(DbtProject project) {
        project.macros().forEach((id, text) -> {
            String name = id.substring(id.lastIndexOf('.') + 1);
            Macro macro =
                    new Macro(COMMENT.matcher(text).replaceAll(""), id.startsWith("macro." + project.name() + "."));
            byName.computeIfAbsent(name, key -> new ArrayList<>()).add(macro);
            if (name.indexOf("__") > 0) {
                byName.computeIfAbsent(name.substring(name.indexOf("__") + 2), key -> new ArrayList<>())
                        .add(macro);
            }
        });
    }

    /** A test for any of these whole words, which are a regular expression's alternatives. */
    static Predicate<String> mentions(String words) {
        return Pattern.compile("\\b(?:" + words + ")\\b").asPredicate();
    }

    boolean isKnown(String name) {
        return byName.containsKey(name);
    }

    /** Whether the Jinja passes the test, which must be a constant, or a macro that it calls does, however indirectly. */
    boolean reaches(String jinja, Predicate<String> test) {
        return test.test(jinja) || reachesAny(jinja, test);
    }

    /** Whether the Jinja leads to a macro that passes the test. */
    boolean reachesAny(String jinja, Predicate<String> test) {
        return leadsTo(jinja, test, false);
    }

    /** Whether the Jinja leads to a macro that passes the test and is the project's own, not a package's. */
    boolean reachesOwn(String jinja, Predicate<String> test) {
        return leadsTo(jinja, test, true);
    }

    private boolean leadsTo(String jinja, Predicate<String> test, boolean ownOnly) {
        return !byName.isEmpty()
                && calls(jinja)
                        .anyMatch(name -> answers.computeIfAbsent(new Question(name, test, ownOnly), this::search));
    }

    private Stream<String> calls(String jinja) {
        return CALL.matcher(jinja)
                .results()
                .map(call -> call.group(1))
                .filter(name -> !OF_DBT.contains(name) && byName.containsKey(name));
    }

    private boolean search(Question question) {
        Set<String> seen = new HashSet<>(Set.of(question.macro()));
        Deque<String> open = new ArrayDeque<>(seen);
        while (!open.isEmpty()) {
            for (Macro macro : byName.getOrDefault(open.pop(), List.of())) {
                if ((macro.own() || !question.ownOnly()) && question.test().test(macro.text())) {
                    return true;
                }
                calls(macro.text()).filter(seen::add).forEach(open::push);
            }
        }
        return false;
    }
}
