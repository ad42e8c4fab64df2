package dev.tidemark.live;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.NodeType;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.evidence.Evidence;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.DmlStats;
import dev.tidemark.model.Window;
import dev.tidemark.spi.HistoryRequest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Adds the writes to a project's sources that left no statement behind. */
final class UnseenWrites {
    private UnseenWrites() {}

    static Evidence add(
            WarehouseSession session, WriteLogSql log, Dialect dialect, HistoryRequest request, Evidence evidence) {
        Map<TableName, List<DbtNode>> sources = new LinkedHashMap<>();
        request.project().ifPresent(project -> sources.putAll(TableName.nodesOf(project, dialect)));
        // The log does not tell dbt's own builds from other writes, so it is of use only where dbt builds nothing.
        sources.values().removeIf(nodes -> nodes.stream().anyMatch(node -> node.type() != NodeType.SOURCE));
        Evidence.Builder result = Evidence.builder().from(evidence);
        Map<TableName, DmlStats> logged;
        try {
            logged = read(session, log, sources.keySet(), request.window());
        } catch (QueryFailure e) {
            return result.addDiagnostics(e.asDiagnostic(
                            "WRITE_LOG_UNAVAILABLE", "Loads that leave no SQL behind are missing from the DML counts."))
                    .build();
        }
        Map<String, DmlStats> dml = new LinkedHashMap<>(evidence.dml());
        Set<TableName> affected = new LinkedHashSet<>();
        sources.forEach((table, nodes) -> nodes.forEach(node -> {
            DmlStats unseen = log.unseen(logged.getOrDefault(table, DmlStats.none()), evidence.dmlOn(node.uniqueId()));
            if (!unseen.isEmpty()) {
                dml.merge(node.uniqueId(), unseen, DmlStats::plus);
                affected.add(table);
            }
        }));
        if (!affected.isEmpty()) {
            result.addDiagnostics(Diagnostic.of(
                    "UNSEEN_WRITES",
                    "The DML counts include writes that no statement shows, to " + TableName.sample(affected) + ". "
                            + log.countingRule()));
        }
        return result.dml(dml).build();
    }

    private static Map<TableName, DmlStats> read(
            WarehouseSession session, WriteLogSql log, Set<TableName> tables, Window window) {
        Map<TableName, DmlStats> logged = new HashMap<>();
        Map<TableName, Set<String>> ids = new HashMap<>();
        Consumer<Row> add = row -> {
            DmlStats writes =
                    DmlStats.of(row.count("inserts"), row.count("updates"), row.count("deletes"), row.count("merges"));
            logged.merge(TableName.of(row), writes, DmlStats::plus);
            ids.computeIfAbsent(TableName.of(row), table -> new HashSet<>()).add(row.text("table_id"));
        };
        for (List<TableName> batch : TableName.batches(tables)) {
            session.querySlices(window, slice -> log.writes(batch, slice), rows -> rows.forEach(add));
        }
        // Each further id is a wholesale replacement, which counts as a delete.
        ids.forEach((table, seen) -> logged.merge(table, DmlStats.of(0, 0, seen.size() - 1L, 0), DmlStats::plus));
        return logged;
    }
}
