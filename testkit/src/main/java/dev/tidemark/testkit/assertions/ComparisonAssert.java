package dev.tidemark.testkit.assertions;

import dev.tidemark.testkit.replay.Comparison;

/** Assertions on one comparison of a table with its rebuild. A failure shows some of the rows that differ. */
public final class ComparisonAssert extends ExplainedAssert<ComparisonAssert, Comparison> {
    ComparisonAssert(Comparison comparison) {
        super(comparison, ComparisonAssert.class);
    }

    /** The table equals the rebuild, and they are not empty, which would prove nothing. */
    public ComparisonAssert equalsFullRefresh() {
        return expect(Comparison::matches, "the table to equal its rebuild")
                .expect(comparison -> comparison.rebuildRows() > 0, "some rows to compare");
    }

    /** Exactly this many of the rebuild's rows are not in the table. */
    public ComparisonAssert hasMissingRows(int count) {
        return expectEqual(
                "the count of missing rows", comparison -> comparison.missing().size(), count);
    }

    /** Exactly this many of the table's rows are not in the rebuild, or are there less often. */
    public ComparisonAssert hasExtraRows(int count) {
        return expectEqual(
                "the count of extra rows", comparison -> comparison.extra().size(), count);
    }

    /** Exactly this many of the table's keys have other values in the rebuild. */
    public ComparisonAssert hasChangedRows(int count) {
        return expectEqual(
                "the count of changed rows", comparison -> comparison.changed().size(), count);
    }

    @Override
    String background() {
        return "\n" + actual.describe();
    }
}
