package dev.tidemark.cli.reports;

import dev.tidemark.cost.CostEstimate;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import dev.tidemark.snapshot.SnapshotStore;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reports for the tests of the outputs, starting from the snapshot that core keeps as a fixture. */
public final class Samples {
    /** Six rows: one of each verdict but UNKNOWN, two conversions, a view, and a name full of markup and escapes. */
    public static final Report FULL = SnapshotStore.in(
                    Path.of(System.getProperty("tidemark.root"), "core/src/test/resources/snapshots/v1"))
            .read(LocalDate.of(2026, 3, 1))
            .orElseThrow();

    public static final ModelReport ORDERS = FULL.model("orders").orElseThrow();
    public static final ModelReport ODD = FULL.models().get(4);

    private Samples() {}

    public static Report with(List<ModelReport> rows) {
        return Report.builder()
                .from(FULL)
                .models(rows)
                .changes(Optional.empty())
                .build();
    }

    /** The model orders under another name. */
    public static ModelReport named(String name) {
        return ModelReport.builder()
                .from(ORDERS)
                .dbtModel("model.shop." + name)
                .modelName(name)
                .selector(name)
                .tableName(name)
                .build();
    }

    public static Report ofSize(int models) {
        return with(
                IntStream.range(0, models).mapToObj(i -> named("model_" + i)).toList());
    }

    /** What the plan command gives with no history. */
    public static Report planned() {
        List<ModelReport> rows = FULL.models().stream()
                .map(row -> ModelReport.builder()
                        .from(row)
                        .runStats(Optional.empty())
                        .runs(List.of())
                        .isCandidate(false)
                        .recommendationReason(Optional.empty())
                        .cost(CostEstimate.builder().build())
                        .build())
                .toList();
        return Report.builder()
                .projectName("shop")
                .warehouse("Snowflake")
                .asOf(FULL.asOf())
                .models(rows)
                .build();
    }

    /** The full sample with this text wherever a user's text can stand outside the rows too. */
    public static Report withOddTextEverywhere() {
        String odd = ODD.selector();
        List<ModelReport> rows = new ArrayList<>(FULL.models());
        rows.add(ModelReport.builder()
                .from(named("custom"))
                .materialized(odd)
                .plan(Optional.empty())
                .build());
        return Report.builder()
                .from(FULL)
                .projectName(odd)
                .models(rows)
                .addDiagnostics(Diagnostic.of("ODD", "About " + odd))
                .build();
    }
}
