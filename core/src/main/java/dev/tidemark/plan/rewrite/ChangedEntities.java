package dev.tidemark.plan.rewrite;

import dev.tidemark.plan.bind.BoundModel;
import dev.tidemark.plan.file.Edits;
import dev.tidemark.plan.file.SourceMap;
import dev.tidemark.plan.shape.Shape;
import dev.tidemark.plan.shape.Slice;
import dev.tidemark.sql.tree.Query;
import dev.tidemark.sql.tree.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A CTE that lists the changed entities once, for a model in which several inputs are filtered by them.
 *
 * @param first whether the model has no WITH of its own
 */
record ChangedEntities(String name, int inFile, int inSql, boolean first) {
    private static final String WITH = "with";

    /** Where it goes; empty when one filter is all there is, or when the file has no plain place for it. */
    static Optional<ChangedEntities> place(BoundModel model, SourceMap map, Slice slice) {
        if (slice.shape() != Shape.ENTITIES
                || slice.reach().cuts().size() < 2
                || slice.columns().isEmpty()) {
            return Optional.empty();
        }
        String name = model.sql().toLowerCase(Locale.ROOT).contains("changed_entities")
                ? "tidemark_changed"
                : "changed_entities";
        Query query = model.query();
        int start = query.span().start();
        if (query.with().isEmpty()) {
            return map.before(start)
                    .filter(place -> !map.isConditional(place.piece()))
                    .map(place -> new ChangedEntities(name, place.offset(), start, true));
        }
        if (query.with().get().recursive()
                || model.pasted().filter(pasted -> pasted.start() == start).isPresent()) {
            return Optional.empty();
        }
        int afterWith = start + WITH.length();
        return map.after(afterWith)
                .filter(place -> !map.isConditional(place.piece()))
                .map(place -> new ChangedEntities(
                        name, place.offset(), model.pasted().map(Span::end).orElse(afterWith), false));
    }

    void write(Edits edits, int offset, Spelling spelling, Conditions conditions) {
        List<String> lines = new ArrayList<>(conditions.defineChanged(name));
        if (first) {
            edits.insert(
                    offset, String.join("\n", spelling.incremental(Conditions.prefixed(WITH + " ", lines))) + "\n\n");
            return;
        }
        lines.set(lines.size() - 1, "),");
        edits.insertLines(offset, String.join("\n", spelling.incremental(lines)));
    }
}
