package dev.tidemark.cli.html;

import dev.tidemark.format.Amounts;
import dev.tidemark.format.Wording;
import dev.tidemark.model.AttributedBy;
import dev.tidemark.model.Coverage;
import dev.tidemark.model.Outcome;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** What became of the history's statements. */
record CoverageChart(String sentence, List<Tally> outcomes) {
    static CoverageChart of(Coverage coverage) {
        StringJoiner ways = new StringJoiner(", ", " Builds were tied to their models by ", ".").setEmptyValue("");
        for (AttributedBy way : AttributedBy.values()) {
            if (coverage.builds(way) > 0) {
                ways.add(describe(way) + " (" + Amounts.count(coverage.builds(way)) + ")");
            }
        }
        List<Tally> outcomes = Arrays.stream(Outcome.values())
                .filter(outcome -> coverage.count(outcome) > 0)
                .sorted(Comparator.comparingLong(outcome -> -coverage.count(outcome)))
                .map(outcome -> Tally.of(Wording.outcome(outcome), coverage.count(outcome), coverage.statements()))
                .toList();
        return new CoverageChart(
                "The history held " + Amounts.count(coverage.statements(), "statement") + "." + ways, outcomes);
    }

    private static String describe(AttributedBy way) {
        return switch (way) {
            case COMMENT -> "dbt's query comment";
            case RELATION -> "the table that they build";
            case TAG -> "dbt's query tags";
        };
    }
}
