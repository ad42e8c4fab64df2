package dev.tidemark.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.Json;
import dev.tidemark.model.Identifier;
import dev.tidemark.sql.QuotedNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers the data tests that declare keys and NOT NULL columns, until the nodes that they test have been read. */
final class KeyTests {
    private static final Set<String> ANY_FAILURE = Set.of("", "!=0", ">0", "<>0", ">=1");

    private final Map<String, List<List<Identifier>>> keys = new HashMap<>();
    private final Map<String, List<Identifier>> notNull = new HashMap<>();

    void add(JsonNode test) {
        JsonNode metadata = test.path("test_metadata");
        JsonNode kwargs = metadata.path("kwargs");
        JsonNode arguments = kwargs.path("arguments").isObject() ? kwargs.path("arguments") : kwargs;
        List<String> parents = Json.texts(test.path("depends_on").path("nodes"));
        Optional<String> tested = Json.text(test.path("attached_node"))
                .or(() -> parents.size() == 1 ? Optional.of(parents.get(0)) : Optional.empty());
        if (tested.isEmpty() || !coversEveryRow(test.path("config"), arguments)) {
            return;
        }
        String name = metadata.path("name").asText();
        List<String> written = name.equals("unique_combination_of_columns")
                ? Json.texts(arguments.path("combination_of_columns"))
                : Json.text(kwargs.path("column_name"))
                        .or(() -> Json.text(arguments.path("column_name")))
                        .or(() -> Json.text(test.path("column_name")))
                        .stream()
                        .toList();
        Optional<List<Identifier>> columns = arguments.path("quote_columns").asBoolean() && !written.isEmpty()
                ? Optional.of(written.stream().map(Identifier::exact).toList())
                : QuotedNames.columns(written);
        if (columns.isEmpty()) {
            return;
        }
        if (name.equals("unique") || name.equals("unique_combination_of_columns")) {
            keys.computeIfAbsent(tested.get(), id -> new ArrayList<>()).add(columns.get());
        } else if (name.equals("not_null")) {
            notNull.computeIfAbsent(tested.get(), id -> new ArrayList<>()).addAll(columns.get());
        }
    }

    DbtNode applyTo(DbtNode node) {
        if (!keys.containsKey(node.uniqueId()) && !notNull.containsKey(node.uniqueId())) {
            return node;
        }
        Set<List<Identifier>> allKeys = new LinkedHashSet<>(node.declaredKeys());
        allKeys.addAll(keys.getOrDefault(node.uniqueId(), List.of()));
        Set<Identifier> allNotNull = new LinkedHashSet<>(node.notNullColumns());
        allNotNull.addAll(notNull.getOrDefault(node.uniqueId(), List.of()));
        return DbtNode.builder()
                .from(node)
                .declaredKeys(allKeys)
                .notNullColumns(allNotNull)
                .build();
    }

    // A test that looks at some rows, or that tolerates some failures, declares nothing about the table.
    private static boolean coversEveryRow(JsonNode config, JsonNode arguments) {
        return Json.text(config.path("where")).isEmpty()
                && Json.text(arguments.path("where")).isEmpty()
                && (failsOnAny(config.path("error_if")) || failsOnAny(config.path("warn_if")));
    }

    private static boolean failsOnAny(JsonNode threshold) {
        return ANY_FAILURE.contains(Json.text(threshold).orElse("").replace(" ", ""));
    }
}
