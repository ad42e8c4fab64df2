package dev.tidemark.live;

import dev.tidemark.dbt.ColumnOrigin;
import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.DbtProject;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.Identifier;
import dev.tidemark.model.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills a project in with what the warehouse's catalog says of its relations. */
final class CatalogReader {
    private static final String UNAVAILABLE = "METADATA_UNAVAILABLE";

    private final WarehouseSession session;
    private final CatalogSql sql;
    private final DbtProject project;
    private final Map<TableName, List<DbtNode>> tables;
    private final Map<String, DbtNode> nodes;
    private final List<Diagnostic> diagnostics = new ArrayList<>();

    CatalogReader(WarehouseSession session, CatalogSql sql, Dialect dialect, DbtProject project) {
        this.session = session;
        this.sql = sql;
        this.project = project;
        this.tables = TableName.nodesOf(project, dialect);
        this.nodes = new LinkedHashMap<>(project.nodes());
    }

    DbtProject describe() {
        Set<TableName> listed = new LinkedHashSet<>();
        try {
            for (List<TableName> batch : TableName.batches(tables.keySet())) {
                byTable(session.query(sql.columns(batch))).forEach((table, rows) -> {
                    listed.add(table);
                    update(table, node -> withColumns(node, newest(rows)));
                });
            }
            remarkOnUnlisted(listed);
        } catch (QueryFailure e) {
            diagnostics.add(e.asDiagnostic(UNAVAILABLE, "Columns come from dbt's artifacts alone."));
        }
        readEach(
                TableName.batches(listed).stream()
                        .flatMap(batch -> sql.keys(batch).stream())
                        .toList(),
                "Keys that are declared in the warehouse may be missing.",
                (query, rows) -> byTable(rows).forEach((table, keys) -> update(table, node -> withKeys(node, keys))));
        return result();
    }

    DbtProject describeLayouts(Set<String> nodeIds) {
        Map<WarehouseQuery, TableName> queries = new LinkedHashMap<>();
        tables.forEach((table, atTable) -> {
            if (atTable.stream()
                    .anyMatch(node ->
                            nodeIds.contains(node.uniqueId()) && node.layout().isEmpty())) {
                sql.clustering(table).ifPresent(query -> queries.put(query, table));
            }
        });
        readEach(
                List.copyOf(queries.keySet()),
                "Clustering that is not in a model's config may be missing.",
                (query, rows) -> update(Objects.requireNonNull(queries.get(query)), node -> withLayout(node, rows)));
        return result();
    }

    /** Goes on past a failure, since grants differ from schema to schema, and reports the first. */
    private void readEach(List<WarehouseQuery> queries, String consequence, BiConsumer<WarehouseQuery, List<Row>> use) {
        List<Diagnostic> failures = new ArrayList<>();
        for (WarehouseQuery query : queries) {
            try {
                use.accept(query, session.query(query));
            } catch (QueryFailure e) {
                failures.add(e.asDiagnostic(UNAVAILABLE, consequence));
                if (e.fault() == Fault.TIMEOUT) {
                    break;
                }
            }
        }
        failures.stream().findFirst().ifPresent(diagnostics::add);
    }

    private void remarkOnUnlisted(Set<TableName> listed) {
        List<TableName> unlisted = tables.entrySet().stream()
                .filter(table -> !listed.contains(table.getKey()))
                .filter(table -> table.getValue().get(0).columnOrigin() != ColumnOrigin.CATALOG)
                .map(Map.Entry::getKey)
                .toList();
        if (!unlisted.isEmpty()) {
            diagnostics.add(Diagnostic.of(
                    UNAVAILABLE,
                    "The warehouse lists no columns for " + TableName.sample(unlisted) + ". Its catalog leaves out what"
                            + " is not built yet and what this user may not see; a catalog.json fills the gap."));
        }
    }

    private Map<TableName, List<Row>> byTable(List<Row> rows) {
        return rows.stream()
                .filter(row -> tables.containsKey(TableName.of(row)))
                .collect(Collectors.groupingBy(TableName::of, LinkedHashMap::new, Collectors.toList()));
    }

    private void update(TableName table, UnaryOperator<DbtNode> change) {
        tables.getOrDefault(table, List.of())
                .forEach(node -> nodes.computeIfPresent(node.uniqueId(), (id, current) -> change.apply(current)));
    }

    /** A catalog that lags may list a rebuilt table twice. */
    private static List<Row> newest(List<Row> columns) {
        long id = columns.stream().mapToLong(row -> row.count("table_id")).max().orElseThrow();
        return sorted(columns.stream().filter(row -> row.count("table_id") == id), "ordinal_position");
    }

    private DbtNode withColumns(DbtNode node, List<Row> rows) {
        DbtNode.Builder described = DbtNode.builder().from(withLayout(node, rows));
        described.columnOrigin(ColumnOrigin.CATALOG).columns(List.of());
        for (Row row : rows) {
            String name = row.text("column_name");
            described.addColumns(ColumnInfo.builder()
                    .name(name)
                    .dataType(Optional.ofNullable(row.get("data_type")))
                    .quoted(true)
                    .build());
            if (row.text("is_nullable").equalsIgnoreCase("NO")
                    && node.notNullColumns().stream()
                            .noneMatch(known -> known.text().equalsIgnoreCase(name))) {
                described.addNotNullColumns(Identifier.exact(name));
            }
        }
        return described.build();
    }

    /** The config comes first, as it is what the next build will apply. */
    private DbtNode withLayout(DbtNode node, List<Row> rows) {
        if (!node.layout().isEmpty()) {
            return node;
        }
        Layout.Builder layout = Layout.builder().clusterBy(sql.clusterBy(rows));
        sorted(rows.stream().filter(row -> row.get("partition_index") != null), "partition_index")
                .forEach(row -> layout.addPartitionBy(row.text("column_name")));
        return DbtNode.builder().from(node).layout(layout.build()).build();
    }

    private static DbtNode withKeys(DbtNode node, List<Row> rows) {
        Map<String, List<Identifier>> keys = new TreeMap<>();
        sorted(rows.stream(), "key_sequence")
                .forEach(row -> keys.computeIfAbsent(row.text("constraint_name"), name -> new ArrayList<>())
                        .add(Identifier.exact(row.text("column_name"))));
        Set<Set<String>> known =
                node.declaredKeys().stream().map(CatalogReader::anyCase).collect(Collectors.toCollection(HashSet::new));
        DbtNode.Builder keyed = DbtNode.builder().from(node);
        keys.values().stream().filter(key -> known.add(anyCase(key))).forEach(keyed::addDeclaredKeys);
        return keyed.build();
    }

    private static Set<String> anyCase(List<Identifier> key) {
        return key.stream()
                .map(column -> column.text().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    private static List<Row> sorted(Stream<Row> rows, String position) {
        return rows.sorted(Comparator.comparingLong(row -> row.count(position))).toList();
    }

    private DbtProject result() {
        return DbtProject.builder()
                .from(project)
                .nodes(nodes)
                .addAllDiagnostics(diagnostics)
                .build();
    }
}
