package dev.tidemark.cache;

import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.Outcome;
import dev.tidemark.spi.HistorySink;
import dev.tidemark.spi.QueryRecord;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** All that a history gave for one day. */
record CachedDay(List<QueryRecord> records, Map<Outcome, Long> omitted, List<Diagnostic> diagnostics)
        implements HistorySink {
    static CachedDay empty() {
        return new CachedDay(new ArrayList<>(), new EnumMap<>(Outcome.class), new ArrayList<>());
    }

    @Override
    public void statement(QueryRecord record) {
        records.add(record);
    }

    @Override
    public void omitted(Outcome outcome, long count) {
        omitted.merge(outcome, count, Long::sum);
    }

    @Override
    public void diagnostic(Diagnostic diagnostic) {
        diagnostics.add(diagnostic);
    }

    void replay(HistorySink sink) {
        records.forEach(sink::statement);
        omitted.forEach(sink::omitted);
        diagnostics.forEach(sink::diagnostic);
    }
}
