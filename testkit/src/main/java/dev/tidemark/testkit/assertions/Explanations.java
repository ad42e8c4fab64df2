package dev.tidemark.testkit.assertions;

import dev.tidemark.model.DmlStats;
import dev.tidemark.model.Outcome;
import dev.tidemark.plan.ConversionPlan;
import dev.tidemark.plan.Finding;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The background that a failed assertion prints, so that its reader needs no debugger. */
final class Explanations {
    private static final int MOST_NAMES = 20;

    private Explanations() {}

    static String of(Report report) {
        List<String> outcomes = Stream.of(Outcome.values())
                .filter(outcome -> report.coverage().count(outcome) > 0)
                .map(outcome -> outcome + " " + report.coverage().count(outcome))
                .toList();
        return section(
                        "Rows",
                        report.models().stream().map(Explanations::summary).toList())
                + section("Statements", outcomes.isEmpty() ? List.of() : List.of(String.join(", ", outcomes)))
                + section(
                        "Diagnostics",
                        report.diagnostics().stream()
                                .map(note -> note.code() + ": " + note.message())
                                .toList());
    }

    static String of(ModelReport row) {
        return section(
                        "Row",
                        List.of(summary(row), "own DML: " + of(row.dml()), "upstream DML: " + of(row.upstreamDml())))
                + section(
                        "Suggestion",
                        List.of(
                                row.suggestedIncrementalStrategy().dbtName() + " ("
                                        + row.suggestedIncrementalStrategyConfidence() + "); before any guard, "
                                        + row.matrixStrategy().dbtName(),
                                "key: " + row.suggestedUniqueKey().orElse("none")
                                        + row.uniqueKeyEvidence()
                                                .map(evidence -> " (" + evidence + ")")
                                                .orElse(""),
                                "filter column: " + row.suggestedFilterColumn().orElse("none")))
                + section("Notes", row.strategyNotes())
                + (row.audit().isEmpty()
                        ? ""
                        : section(
                                "Audit",
                                row.audit().stream().map(Explanations::of).toList()));
    }

    static String of(ConversionPlan plan) {
        return "\nVerdict: " + plan.verdict()
                + section(
                        "Findings",
                        plan.findings().stream().map(Explanations::of).toList())
                + section(
                        "Assumptions",
                        plan.assumptions().stream()
                                .map(assumption -> assumption.code()
                                        + assumption
                                                .relation()
                                                .map(name -> " on " + name)
                                                .orElse("")
                                        + (assumption.base() ? " (base): " : ": ")
                                        + assumption.message())
                                .toList());
    }

    private static String of(Finding finding) {
        return finding.code()
                + (finding.line().isPresent() ? " at line " + finding.line().getAsInt() : "") + ": " + finding.message()
                + finding.excerpt().map(sql -> " [" + sql + "]").orElse("");
    }

    static String of(DmlStats dml) {
        return dml.inserts() + " inserts, " + dml.updates() + " updates, " + dml.deletes() + " deletes, " + dml.merges()
                + " merges";
    }

    private static String summary(ModelReport row) {
        String runs = row.runStats()
                .map(stats -> String.format(
                        Locale.ROOT, "%d runs of %.3f GB on average", stats.runCount(), stats.avgBytesScannedGb()))
                .orElse("no runs");
        return row.selector() + ": " + row.materialized() + ", " + runs
                + (row.isCandidate() ? ", a candidate" : ", no candidate");
    }

    private static String section(String title, List<String> lines) {
        if (lines.isEmpty()) {
            return "\n" + title + ": none";
        }
        return "\n" + title + ":"
                + lines.stream().limit(MOST_NAMES).map(line -> "\n  " + line).collect(Collectors.joining())
                + (lines.size() > MOST_NAMES ? "\n  and " + (lines.size() - MOST_NAMES) + " more" : "");
    }
}
