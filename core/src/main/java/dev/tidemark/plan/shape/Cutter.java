package dev.tidemark.plan.shape;

import dev.tidemark.model.TypeFamily;
import dev.tidemark.plan.lineage.Bucket;
import dev.tidemark.plan.lineage.Field;
import dev.tidemark.plan.lineage.Rows;
import dev.tidemark.plan.lineage.Scan;
import dev.tidemark.plan.lineage.Term;
import dev.tidemark.plan.lineage.Watermark;
import dev.tidemark.plan.safety.Need;
import dev.tidemark.plan.safety.Needs;
import dev.tidemark.plan.safety.Reason;
import dev.tidemark.plan.safety.SafetyRule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Picks the watermark of each scan. */
final class Cutter {
    private final Result result;
    private final int unmatched;
    private final Map<Scan, Optional<Watermark>> best = new HashMap<>();

    /** {@code unmatched} weighs against a watermark that the result does not carry. */
    Cutter(Result result, int unmatched) {
        this.result = result;
        this.unmatched = unmatched;
    }

    Reach cut(Shape shape, Scan scan, List<Term> terms) {
        if (scan.rows().pace() == Rows.Pace.STATIC && shape != Shape.ROWS) {
            return Reach.at(new Cut(scan, terms, null), scan.rows().frozen());
        }
        Optional<Watermark> found = shape == Shape.RANGE
                ? Watermark.on(scan.watermarks(), terms.get(0).column()).filter(mark -> canBeCompared(scan, mark))
                : best.computeIfAbsent(scan, this::choose);
        if (found.isEmpty()) {
            boolean blind =
                    scan.watermarks().isEmpty() && !scan.summary().blind().isEmpty();
            return Reach.needing(
                    blind
                            ? scan.summary().blind()
                            : Need.obstacle(Reason.NO_WATERMARK, scan.site()).alone());
        }
        Watermark mark = found.get();
        Needs needs = finds(scan, mark);
        if (shape != Shape.ROWS) {
            // A row that left its part, or the table, would leave no trace there.
            needs = needs.and(scan.rows().stay())
                    .and(scan.fixed(Term.reads(terms)).under(SafetyRule.CONSTANT_KEYS));
        }
        Reach reach = Reach.at(new Cut(scan, terms, mark), needs);
        return shape == Shape.RANGE ? reach.from(mark.bucket(), scan.site()) : reach;
    }

    private Needs finds(Scan scan, Watermark mark) {
        return mark.arrivals().and(mark.changes(result.usedOf(scan)));
    }

    private static boolean canBeCompared(Scan scan, Watermark mark) {
        Field field = scan.fields().get(mark.column());
        return field.isNamed()
                && field.lineage().moment() != null
                && field.lineage().type().family() != TypeFamily.TEXT;
    }

    private Optional<Watermark> choose(Scan scan) {
        Watermark lightest = null;
        long least = Long.MAX_VALUE;
        for (Watermark mark : scan.watermarks()) {
            if (canBeCompared(scan, mark)) {
                OptionalInt matching = result.matching(scan, mark);
                long weight = 8L * (finds(scan, mark).weight() + (matching.isEmpty() ? unmatched : 0))
                        + (matching.isPresent() && result.isPreferredFilter(matching.getAsInt()) ? 0 : 4)
                        + (mark.bucket().compareTo(Bucket.DAY) > 0 ? 2 : 0)
                        + (mark.findsChanges()
                                        || scan.rows().keys().stream()
                                                .anyMatch(key -> key.columns().get(mark.column()))
                                ? 0
                                : 1);
                if (weight < least) {
                    lightest = mark;
                    least = weight;
                }
            }
        }
        return Optional.ofNullable(lightest);
    }
}
