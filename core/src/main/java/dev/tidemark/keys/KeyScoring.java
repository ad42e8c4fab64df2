package dev.tidemark.keys;

import dev.tidemark.dbt.ColumnOrigin;
import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Identifier;
import dev.tidemark.model.KeyEvidence;
import dev.tidemark.model.TableProbe;
import dev.tidemark.model.TypeFamily;
import dev.tidemark.model.UniqueKey;
import dev.tidemark.sql.QuotedNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Ranks the keys that a model might have. */
public final class KeyScoring {
    private static final List<NameRule> RULES = List.of(
            exact("surrogate_key", 10),
            exact("primary_key", 10),
            suffix("_id", 9),
            suffix("_sk", 8),
            exact("id", 7),
            exact("uuid", 6),
            exact("guid", 6),
            suffix("_uuid", 5),
            suffix("_guid", 5),
            suffix("_key", 5));
    private static final Set<TypeFamily> NEVER_GUESSED =
            Set.of(TypeFamily.TIMESTAMP, TypeFamily.DATE, TypeFamily.FLOAT, TypeFamily.BOOLEAN);

    private record NameRule(String text, boolean isSuffix, int score) {
        boolean matches(String name) {
            return isSuffix ? name.endsWith(text) : name.equals(text);
        }
    }

    private KeyScoring() {}

    /** How much a column's name, in any letter case, suggests a key: from 10 down to 5, or 0 for not at all. */
    public static int nameScore(String columnName) {
        String name = columnName.toLowerCase(Locale.ROOT);
        for (NameRule rule : RULES) {
            if (rule.matches(name)) {
                return rule.score();
            }
        }
        return 0;
    }

    /** The columns whose names suggest a key, best first; ties keep their order. Times, floats and booleans never do. */
    public static List<ColumnInfo> byName(List<ColumnInfo> columns, Dialect dialect) {
        return columns.stream()
                .filter(column -> nameScore(column.name()) > 0 && !NEVER_GUESSED.contains(dialect.typeFamily(column)))
                .sorted(Comparator.comparingInt(column -> -nameScore(column.name())))
                .toList();
    }

    /** The node's declared and guessed keys, best first. */
    public static List<UniqueKey> rank(DbtNode node, Dialect dialect) {
        return rank(node, List.of(), TableProbe.builder().build(), dialect);
    }

    /**
     * Every key that the node might have, best first: by evidence, then fewer columns, then name score, then column
     * order. A key is left out when the probe found it to repeat, or when the catalog lacks one of its columns.
     *
     * @param derived keys that follow from the grain of the node's SQL
     */
    public static List<UniqueKey> rank(
            DbtNode node, List<List<Identifier>> derived, TableProbe probe, Dialect dialect) {
        List<UniqueKey> keys = new ArrayList<>();
        probe.uniqueKeys().forEach(key -> add(keys, node, KeyEvidence.PROBED, key));
        QuotedNames.columns(node.config().uniqueKey()).ifPresent(key -> add(keys, node, KeyEvidence.DECLARED, key));
        node.declaredKeys().forEach(key -> add(keys, node, KeyEvidence.DECLARED, key));
        derived.forEach(key -> add(keys, node, KeyEvidence.DERIVED, key));
        byName(node.columns(), dialect)
                .forEach(column -> add(keys, node, KeyEvidence.NAME, List.of(column.identifier())));
        keys.removeIf(key -> probe.repeatedKeys().stream()
                .anyMatch(repeated -> names(repeated).containsAll(names(key.columns()))));
        keys.sort(Comparator.comparing(UniqueKey::evidence)
                .thenComparingInt(key -> key.columns().size())
                .thenComparingInt(key -> -key.columns().stream()
                        .mapToInt(column -> nameScore(column.text()))
                        .sum())
                .thenComparingInt(key -> position(node, key)));
        Set<Set<String>> seen = new HashSet<>();
        return keys.stream().filter(key -> seen.add(names(key.columns()))).toList();
    }

    private static void add(List<UniqueKey> keys, DbtNode node, KeyEvidence evidence, List<Identifier> columns) {
        List<Identifier> spelled = new ArrayList<>();
        for (Identifier column : columns) {
            Optional<ColumnInfo> known = node.column(column.text());
            if (known.isEmpty() && node.columnOrigin() == ColumnOrigin.CATALOG) {
                return;
            }
            spelled.add(known.filter(found -> found.quoted() || !column.quoted())
                    .map(ColumnInfo::identifier)
                    .orElse(column));
        }
        if (!spelled.isEmpty()) {
            keys.add(UniqueKey.of(evidence, spelled.stream().distinct().toList()));
        }
    }

    private static int position(DbtNode node, UniqueKey key) {
        return node.column(key.columns().get(0).text())
                .map(node.columns()::indexOf)
                .orElse(Integer.MAX_VALUE);
    }

    private static Set<String> names(List<Identifier> columns) {
        return columns.stream()
                .map(column -> column.text().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    private static NameRule exact(String name, int score) {
        return new NameRule(name, false, score);
    }

    private static NameRule suffix(String ending, int score) {
        return new NameRule(ending, true, score);
    }
}
