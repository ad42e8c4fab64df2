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

    /** The texts of the macros with each name, under which those that dbt dispatches to are listed too. */
    private final Map<String, List<String>> texts = new HashMap<>();

    private final Map<List<Object>, Boolean> answers = new ConcurrentHashMap<>();

    Macros(DbtProject project) {
        project.macros().forEach((id, text) -> {
            String name = id.substring(id.lastIndexOf('.') + 1);
            String bare = COMMENT.matcher(text).replaceAll("");
            texts.computeIfAbsent(name, key -> new ArrayList<>()).add(bare);
            if (name.indexOf("__") > 0) {
                texts.computeIfAbsent(name.substring(name.indexOf("__") + 2), key -> new ArrayList<>())
                        .add(bare);
            }
        });
    }

    boolean isKnown(String name) {
        return texts.containsKey(name);
    }

    /** Whether the Jinja passes the test, which must be a constant, or a macro that it calls does, however indirectly. */
    boolean reaches(String jinja, Predicate<String> test) {
        return test.test(jinja)
                || (!texts.isEmpty()
                        && calls(jinja)
                                .anyMatch(name ->
                                        answers.computeIfAbsent(List.of(name, test), key -> search(name, test))));
    }

    private Stream<String> calls(String jinja) {
        return CALL.matcher(jinja)
                .results()
                .map(call -> call.group(1))
                .filter(name -> !OF_DBT.contains(name) && texts.containsKey(name));
    }

    private boolean search(String start, Predicate<String> test) {
        Set<String> seen = new HashSet<>(Set.of(start));
        Deque<String> open = new ArrayDeque<>(seen);
        while (!open.isEmpty()) {
            for (String text : texts.getOrDefault(open.pop(), List.of())) {
                if (test.test(text)) {
                    return true;
                }
                calls(text).filter(seen::add).forEach(open::push);
            }
        }
        return false;
    }
}
