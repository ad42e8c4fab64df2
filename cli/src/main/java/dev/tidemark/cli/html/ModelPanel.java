package dev.tidemark.cli.html;

import dev.tidemark.cli.view.Labelled;
import dev.tidemark.cli.view.ModelFacts;
import dev.tidemark.format.Wording;
import dev.tidemark.plan.Assumption;
import dev.tidemark.plan.ConversionPlan;
import dev.tidemark.plan.Finding;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code model.mustache} sees. */
record ModelPanel(Report report, ModelReport model) {
    record Section(String heading, List<Note> notes) {}

    /** A finding or an assumption. */
    record Note(String title, String message, String excerpt, List<Snippet> checks) {
        static Note of(Finding finding) {
            return new Note(
                    ModelFacts.title(finding),
                    finding.message(),
                    finding.excerpt().orElse(""),
                    List.of());
        }

        static Note of(Assumption assumption) {
            List<Snippet> checks = assumption.checkSql().map(sql -> Snippet.folded("Check it", sql)).stream()
                    .toList();
            return new Note(ModelFacts.title(assumption), assumption.message(), "", checks);
        }
    }

    TableRow row() {
        return new TableRow(model);
    }

    String meaning() {
        return model.plan().map(plan -> Wording.meaning(plan.verdict())).orElse("");
    }

    String reason() {
        return ModelFacts.reason(model).orElse("");
    }

    List<Labelled> facts() {
        return ModelFacts.evidence(report, model);
    }

    List<RunChart> charts() {
        return RunChart.of(report, model.runs()).stream().toList();
    }

    List<Section> sections() {
        List<Section> sections = new ArrayList<>();
        model.plan()
                .ifPresent(plan -> sections.add(new Section(
                        "Findings", plan.findings().stream().map(Note::of).toList())));
        ModelFacts.assumptions(model)
                .forEach((heading, assumptions) -> sections.add(
                        new Section(heading, assumptions.stream().map(Note::of).toList())));
        sections.add(new Section("Audit", model.audit().stream().map(Note::of).toList()));
        return sections.stream().filter(section -> !section.notes().isEmpty()).toList();
    }

    boolean hasCode() {
        return !ModelFacts.code(model).isEmpty();
    }

    List<Snippet> code() {
        return Stream.concat(
                        model.plan().flatMap(ConversionPlan::patch).map(Snippet::patch).stream(),
                        ModelFacts.code(model).stream().map(code -> Snippet.folded(code.label(), code.text())))
                .toList();
    }

    boolean hasAdvice() {
        return !advice().isEmpty();
    }

    List<String> advice() {
        return model.strategyNotes();
    }
}
