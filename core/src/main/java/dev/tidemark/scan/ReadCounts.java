package dev.tidemark.scan;

import dev.tidemark.model.ReadStats;
import dev.tidemark.names.ProjectNames;
import dev.tidemark.spi.QueryRecord;
import dev.tidemark.sql.Lexer;
import dev.tidemark.sql.TokenKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Counts the reads of each model and the filters on its columns. Dashboards repeat a query with other literals, so each
 * shape is analysed once and then costs one look-up.
 */
final class ReadCounts {
    private static final int MOST_SHAPES = 100_000;

    private final Lexer lexer;
    private final ReadAnalysis analysis;
    private final Map<Long, List<Counter>> byShape = new HashMap<>();
    private final Map<String, ModelCounters> byModel = new HashMap<>();

    /** A count that every read of one shape adds to. */
    static final class Counter {
        long count;
    }

    private record ModelCounters(Counter reads, Map<String, Counter> filters) {}

    ReadCounts(ProjectNames names, Lexer lexer) {
        this.lexer = lexer;
        analysis = new ReadAnalysis(names, lexer);
    }

    /** What this SELECT counts towards; empty when it reads no model. Nothing is counted yet. */
    List<Counter> countersOf(QueryRecord select) {
        Long shape = shape(select);
        List<Counter> counters = byShape.get(shape);
        if (counters == null) {
            if (byShape.size() == MOST_SHAPES) {
                byShape.clear();
            }
            counters = analyse(select);
            byShape.put(shape, counters);
        }
        return counters;
    }

    /** By model id, in order. */
    Map<String, ReadStats> stats() {
        Map<String, ReadStats> stats = new TreeMap<>();
        byModel.forEach((modelId, counters) -> {
            ReadStats.Builder model = ReadStats.builder().reads(counters.reads().count);
            counters.filters().forEach((column, filters) -> {
                if (filters.count > 0) {
                    model.putFiltersByColumn(column, filters.count);
                }
            });
            if (counters.reads().count > 0) {
                stats.put(modelId, model.build());
            }
        });
        return stats;
    }

    private List<Counter> analyse(QueryRecord select) {
        List<Counter> counters = new ArrayList<>();
        analysis.analyse(select).forEach((modelId, columns) -> {
            ModelCounters model =
                    byModel.computeIfAbsent(modelId, first -> new ModelCounters(new Counter(), new TreeMap<>()));
            counters.add(model.reads());
            columns.forEach(column -> counters.add(model.filters().computeIfAbsent(column, first -> new Counter())));
        });
        return List.copyOf(counters);
    }

    private long shape(QueryRecord select) {
        long hash = SeenIds.hash(select.currentDatabase().orElse("")) * 31
                + SeenIds.hash(select.currentSchema().orElse(""));
        lexer.reset(select.text());
        for (TokenKind kind = lexer.next(); kind != TokenKind.END; kind = lexer.next()) {
            boolean literal = kind == TokenKind.STRING || kind == TokenKind.NUMBER;
            hash = SeenIds.stir(literal ? hash + (kind == TokenKind.STRING ? 1 : 2) : lexer.hashInto(hash));
        }
        return hash;
    }
}
