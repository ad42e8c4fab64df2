package dev.tidemark.testkit.assertions;

import dev.tidemark.model.Outcome;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import java.util.List;

/** Assertions on a report. A failure lists its rows, what became of the statements, and its diagnostics. */
public final class ReportAssert extends ExplainedAssert<ReportAssert, Report> {
    ReportAssert(Report report) {
        super(report, ReportAssert.class);
    }

    /** The candidates are exactly the models with these selectors, in this order. */
    public ReportAssert hasCandidates(String... selectors) {
        return expectEqual(
                "the list of candidates",
                report ->
                        report.candidates().stream().map(ModelReport::selector).toList(),
                List.of(selectors));
    }

    /** No model is a candidate. */
    public ReportAssert hasNoCandidates() {
        return hasCandidates();
    }

    /** Exactly this many statements had this outcome. */
    public ReportAssert hasStatements(Outcome outcome, long count) {
        return expectEqual(
                "the count of " + outcome + " statements",
                report -> report.coverage().count(outcome),
                count);
    }

    /** There is a diagnostic with this code. */
    public ReportAssert hasDiagnostic(String code) {
        return expect(report -> hasCode(report, code), "the diagnostic " + code);
    }

    /** There is no diagnostic with this code. */
    public ReportAssert hasNoDiagnostic(String code) {
        return expect(report -> !hasCode(report, code), "no diagnostic " + code);
    }

    /** The model has no row, as when it never ran in the window. */
    public ReportAssert hasNoRowFor(String model) {
        return expect(report -> report.model(model).isEmpty(), "no row for " + model);
    }

    /** The model with this {@code unique_id}, selector or name has a row. Goes on to that row. */
    public ModelReportAssert model(String model) {
        expect(report -> report.model(model).isPresent(), "a row for " + model);
        return new ModelReportAssert(actual.model(model).orElseThrow()).as(model);
    }

    private static boolean hasCode(Report report, String code) {
        return report.diagnostics().stream()
                .anyMatch(diagnostic -> diagnostic.code().equals(code));
    }

    @Override
    String background() {
        return Explanations.of(actual);
    }
}
