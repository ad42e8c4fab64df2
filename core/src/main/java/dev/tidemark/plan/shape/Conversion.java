package dev.tidemark.plan.shape;

import dev.tidemark.model.Strategy;
import dev.tidemark.plan.lineage.Key;
import dev.tidemark.plan.safety.Needs;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;

/**
 * One way to convert a model.
 *
 * @param replaceBy the output columns of {@code unique_key}
 * @param key the key that those are, unless they name a group of rows
 * @param needs all that it rests on
 * @param missing a column that must be added to the model first
 */
public record Conversion(
        Slice slice,
        Strategy strategy,
        BitSet replaceBy,
        Optional<Key> key,
        Needs needs,
        int weight,
        Optional<Missing> missing) {
    /** Those with base assumptions alone first, and then the lightest. */
    static final Comparator<Conversion> BEST_FIRST = Comparator.comparing(
                    (Conversion each) -> !each.needs.isBase() || each.missing.isPresent())
            .thenComparingInt(Conversion::weight)
            .thenComparingInt(each -> each.replaceBy.cardinality());

    /** What a column that must be added is for. */
    public enum Missing {
        /** It carries the main input's watermark. */
        WATERMARK,
        /** It stands for a key that holds NULLs. */
        KEY
    }
}
