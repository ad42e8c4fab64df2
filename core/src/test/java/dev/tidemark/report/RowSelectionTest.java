package dev.tidemark.report;

import static dev.tidemark.report.SampleReports.model;
import static dev.tidemark.report.SampleReports.plan;
import static dev.tidemark.report.SampleReports.report;
import static dev.tidemark.report.SampleReports.runs;
import static dev.tidemark.report.SampleReports.saving;
import static dev.tidemark.report.SampleReports.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cost.CostEstimate;
import dev.tidemark.format.Wording;
import dev.tidemark.plan.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowSelectionTest {
    private static final Report REPORT = report(
            model("events", "incremental", runs("events", "I", 90)).build(),
            table("rankings", 80)
                    .plan(plan(Verdict.KEEP_TABLE, "rankings").build())
                    .cost(saving(70, 700))
                    .build(),
            table("orders", 50)
                    .plan(plan(Verdict.SAFE, "orders").build())
                    .cost(saving(10, 100))
                    .build(),
            table("lines", 30)
                    .plan(plan(Verdict.CONDITIONAL, "lines").build())
                    .cost(saving(25, 250))
                    .build(),
            table("unrun").isCandidate(false).build());

    @Test
    void keepsEverythingByDefault() {
        assertThat(RowSelection.builder().build().apply(REPORT)).isEqualTo(REPORT);
    }

    @Test
    void filtersBeforeItCuts() {
        Report shown =
                RowSelection.builder().candidatesOnly(true).top(2).build().apply(REPORT);

        assertThat(shown.models()).extracting(ModelReport::modelName).containsExactly("rankings", "orders");
        assertThat(shown.omittedModels()).isEqualTo(3);
        assertThat(Wording.scope(shown)).endsWith("2 of 5 models shown");
    }

    @Test
    void matchesMaterializationsInAnyCase() {
        assertThat(names(RowSelection.builder().addMaterializations("INCREMENTAL", "view")))
                .containsExactly("events");
    }

    @Test
    void aSavingRanksOnlyWithARewrite() {
        assertThat(names(RowSelection.builder().order(RowOrder.SAVING)))
                .containsExactly("lines", "orders", "events", "rankings", "unrun");
    }

    @Test
    void rowsWithoutRunsComeLast() {
        assertThat(names(RowSelection.builder().order(RowOrder.MONTHLY_SCAN)))
                .containsExactly("events", "rankings", "orders", "lines", "unrun");
    }

    @Test
    void theTotalSavingCountsOnlyWhatHasARewrite() {
        Totals totals = REPORT.totals();

        assertThat(totals.monthlySavingGb()).hasValue(35);
        assertThat(totals.monthlySaving()).hasValue(350);
        assertThat(Wording.headline(REPORT))
                .isEqualTo("3 candidates scan 160 GB a month. Converting the 2 with a rewrite would save an estimated"
                        + " 35.0 GB ($350) a month.");
    }

    @Test
    void twoCurrenciesAreNeverAdded() {
        CostEstimate euros =
                CostEstimate.builder().from(saving(1, 1)).currency("EUR").build();
        ModelReport orders = REPORT.model("orders").orElseThrow();

        assertThat(report(orders, ModelReport.builder().from(orders).cost(euros).build())
                        .totals()
                        .monthlySaving())
                .isEmpty();
    }

    private static List<String> names(RowSelection.Builder selection) {
        return selection.build().apply(REPORT).models().stream()
                .map(ModelReport::modelName)
                .toList();
    }
}
