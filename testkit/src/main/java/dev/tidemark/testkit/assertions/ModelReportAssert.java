package dev.tidemark.testkit.assertions;

import dev.tidemark.model.DmlStats;
import dev.tidemark.model.Strategy;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.RunStats;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Assertions on one row of a report. A failure gives the row's evidence, its suggestion and the notes on why. */
public final class ModelReportAssert extends ExplainedAssert<ModelReportAssert, ModelReport> {
    ModelReportAssert(ModelReport row) {
        super(row, ModelReportAssert.class);
    }

    /** The model is a candidate. */
    public ModelReportAssert isCandidate() {
        return expect(ModelReport::isCandidate, "a candidate");
    }

    /** The model is no candidate. */
    public ModelReportAssert isNotCandidate() {
        return expect(row -> !row.isCandidate(), "no candidate");
    }

    /** The model ran this many times in the window. */
    public ModelReportAssert hasRuns(int count) {
        return expectEqual(
                "the count of runs",
                row -> row.runStats().map(RunStats::runCount).orElse(0),
                count);
    }

    /** These are the counts of the statements that changed the model's inputs. */
    public ModelReportAssert hasUpstreamDml(DmlStats counts) {
        return expectEqual("the upstream DML", row -> Explanations.of(row.upstreamDml()), Explanations.of(counts));
    }

    /** This is the suggested strategy. */
    public ModelReportAssert suggests(Strategy strategy) {
        return expectEqual(
                "the strategy", row -> row.suggestedIncrementalStrategy().dbtName(), strategy.dbtName());
    }

    /** The suggested key has these columns, in this order and in any letter case. */
    public ModelReportAssert hasKey(String... columns) {
        return expectEqual("the key", row -> lowerCase(row.uniqueKeyColumns().stream()), lowerCase(Stream.of(columns)));
    }

    /** This is the suggested filter column, in any letter case. */
    public ModelReportAssert filtersOn(String column) {
        return expectEqual(
                "the filter column",
                row -> row.suggestedFilterColumn()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .orElse("absent"),
                column.toLowerCase(Locale.ROOT));
    }

    /** One of the strategy notes holds this text. */
    public ModelReportAssert hasNoteContaining(String text) {
        return expect(
                row -> row.strategyNotes().stream().anyMatch(note -> note.contains(text)),
                "a note that holds '" + text + "'");
    }

    /** The audit of this incremental model has a finding with this code. */
    public ModelReportAssert hasAuditFinding(String code) {
        return expect(
                row -> row.audit().stream().anyMatch(finding -> finding.code().equals(code)),
                "the audit finding " + code);
    }

    /** The model has a conversion plan. Goes on to that plan. */
    public PlanAssert plan() {
        expect(row -> row.plan().isPresent(), "a plan, which only a table model has");
        return new PlanAssert(actual.plan().orElseThrow()).as(actual.selector());
    }

    private static List<String> lowerCase(Stream<String> names) {
        return names.map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    @Override
    String background() {
        return Explanations.of(actual);
    }
}
