package dev.tidemark.plan;

import dev.tidemark.model.Confidence;
import dev.tidemark.model.FilterColumn;
import dev.tidemark.model.UniqueKey;
import dev.tidemark.strategy.Recommendation;
import java.util.Optional;

/** Makes a recommendation from history and names agree with a conversion. */
final class Reconciliation {
    private Reconciliation() {}

    static Recommendation of(Recommendation first, Rewrite rewrite) {
        Confidence filterConfidence = first.filterColumn()
                .filter(filter -> filter.column()
                        .name()
                        .equalsIgnoreCase(rewrite.filterColumn().name()))
                .map(FilterColumn::confidence)
                .orElse(Confidence.HEURISTIC);
        return Recommendation.builder()
                .from(first)
                .strategy(rewrite.strategy())
                .key(key(first, rewrite))
                .replaceBy(rewrite.replaceBy())
                .filterColumn(FilterColumn.of(rewrite.filterColumn(), filterConfidence))
                .lateDays(rewrite.lateDays())
                .layout(rewrite.layout())
                .build();
    }

    private static Optional<UniqueKey> key(Recommendation first, Rewrite rewrite) {
        return rewrite.key().or(first::key);
    }
}
