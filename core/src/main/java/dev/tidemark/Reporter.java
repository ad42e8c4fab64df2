package dev.tidemark;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.DbtProject;
import dev.tidemark.evidence.Evidence;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import dev.tidemark.report.RunStats;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;

/** Puts the report together from what was gathered. */
final class Reporter {
    private final Gathered gathered;
    private final AnalysisOptions options;

    /** Which models get a row. */
    enum Rows {
        WITH_RUNS,
        STORED_MODELS
    }

    Reporter(Gathered gathered, AnalysisOptions options) {
        this.gathered = gathered;
        this.options = options;
    }

    Report report(Rows rows) {
        DbtProject project = gathered.project();
        Evidence evidence = gathered.evidence();
        List<DbtNode> listed = project.models().stream()
                .filter(model -> rows == Rows.WITH_RUNS
                        ? evidence.runs().containsKey(model.uniqueId())
                        : model.isModel("table") || model.isModel("incremental"))
                .toList();
        List<DbtNode> shown =
                options.select().map(project::select).map(List::of).orElse(listed);
        List<ModelReport> models = TwoThreads.map(shown, new RowMaker(gathered, options)::row);
        models.sort(Comparator.comparingDouble((ModelReport row) ->
                        -row.runStats().map(RunStats::score).orElse(0.0))
                .thenComparing(ModelReport::dbtModel));
        return Report.builder()
                .projectName(project.name())
                .warehouse(gathered.dialect().displayName())
                .asOf(options.asOf())
                .lookbackDays(gathered.hasHistory() ? OptionalInt.of(options.lookbackDays()) : OptionalInt.empty())
                .coverage(evidence.coverage())
                .addAllDiagnostics(evidence.diagnostics())
                .addAllDiagnostics(project.diagnostics())
                .addAllDiagnostics(project.gaps())
                .models(models)
                .omittedModels(
                        options.select().isEmpty()
                                ? 0
                                : (int) listed.stream()
                                        .filter(model -> !model.uniqueId()
                                                .equals(shown.get(0).uniqueId()))
                                        .count())
                .build();
    }
}
