package dev.tidemark.testkit.assertions;

import static dev.tidemark.testkit.assertions.TidemarkAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tidemark.model.Confidence;
import dev.tidemark.model.Coverage;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.DmlStats;
import dev.tidemark.model.Outcome;
import dev.tidemark.model.Strategy;
import dev.tidemark.plan.Assumption;
import dev.tidemark.plan.ConversionPlan;
import dev.tidemark.plan.Finding;
import dev.tidemark.plan.Verdict;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TidemarkAssertionsTest {
    private static final ConversionPlan PLAN = ConversionPlan.builder()
            .verdict(Verdict.CONDITIONAL)
            .addFindings(Finding.builder()
                    .code("LOOKUP")
                    .message("Joins depots.")
                    .line(4)
                    .excerpt("like '100%'")
                    .build())
            .addAssumptions(Assumption.builder()
                    .code("NO_DELETES")
                    .relation("raw.orders")
                    .message("Rows stay.")
                    .build())
            .rewrittenSql("select 1")
            .build();
    private static final ModelReport ROW = ModelReport.builder()
            .dbtModel("model.shop.orders")
            .modelName("orders")
            .selector("orders")
            .tableName("orders")
            .materialized("table")
            .isCandidate(true)
            .dml(DmlStats.none())
            .upstreamDml(DmlStats.of(1, 2, 0, 0))
            .suggestedIncrementalStrategy(Strategy.MERGE)
            .matrixStrategy(Strategy.MERGE)
            .suggestedIncrementalStrategyConfidence(Confidence.HIGH)
            .addUniqueKeyColumns("ORDER_ID")
            .suggestedFilterColumn("UPDATED_AT")
            .addStrategyNotes("Rows change upstream.")
            .addAudit(Finding.builder()
                    .code("NO_LOOKBACK")
                    .message("Late rows are lost.")
                    .build())
            .downstreamModelCount(0)
            .plan(PLAN)
            .build();
    private static final Report REPORT = Report.builder()
            .projectName("shop")
            .warehouse("Snowflake")
            .asOf(Instant.EPOCH)
            .coverage(Coverage.builder().putByOutcome(Outcome.FAILED, 3L).build())
            .addDiagnostics(Diagnostic.of("SHORT_HISTORY", "Only two days."))
            .addModels(ROW)
            .build();

    @Test
    void trueClaimsPass() {
        assertThat(REPORT)
                .hasCandidates("orders")
                .hasStatements(Outcome.FAILED, 3)
                .hasDiagnostic("SHORT_HISTORY")
                .hasNoDiagnostic("NO_COLUMNS")
                .hasNoRowFor("customers")
                .model("orders")
                .isCandidate()
                .hasRuns(0)
                .hasUpstreamDml(DmlStats.of(1, 2, 0, 0))
                .suggests(Strategy.MERGE)
                .hasKey("order_id")
                .filtersOn("updated_at")
                .hasNoteContaining("upstream")
                .hasAuditFinding("NO_LOOKBACK")
                .plan()
                .hasVerdict(Verdict.CONDITIONAL)
                .hasFinding("LOOKUP")
                .assumes("NO_DELETES")
                .doesNotAssume("NO_TIES")
                .hasRewriteContaining("select");
    }

    static Stream<Arguments> falseClaims() {
        return Stream.of(
                claim(
                        () -> assertThat(REPORT).hasNoCandidates(),
                        "to be [], but it is [orders]",
                        "orders: table, no runs"),
                claim(() -> assertThat(REPORT).hasStatements(Outcome.BUILD, 3), "BUILD statements to be 3", "FAILED 3"),
                claim(
                        () -> assertThat(REPORT).hasDiagnostic("NO_COLUMNS"),
                        "the diagnostic NO_COLUMNS",
                        "Only two days."),
                claim(() -> assertThat(REPORT).hasNoDiagnostic("SHORT_HISTORY"), "no diagnostic", "Only two days."),
                claim(() -> assertThat(REPORT).hasNoRowFor("orders"), "no row for orders", "a candidate"),
                claim(() -> assertThat(REPORT).model("order"), "a row for order.", "orders: table"),
                claim(
                        () -> assertThat(REPORT).model("orders").isNotCandidate(),
                        "[orders] Expected no candidate",
                        "no runs"),
                claim(() -> assertThat(ROW).hasRuns(2), "runs to be 2, but it is 0", "no runs"),
                claim(() -> assertThat(ROW).hasUpstreamDml(DmlStats.none()), "to be 0 inserts", "1 inserts, 2 updates"),
                claim(
                        () -> assertThat(ROW).suggests(Strategy.APPEND),
                        "to be append, but it is merge",
                        "Rows change upstream."),
                claim(() -> assertThat(ROW).hasKey("id"), "key to be [id]", "key: ORDER_ID"),
                claim(() -> assertThat(ROW).filtersOn("day"), "column to be day", "filter column: UPDATED_AT"),
                claim(() -> assertThat(ROW).hasNoteContaining("100%"), "holds '100%'", "Rows change upstream."),
                claim(() -> assertThat(ROW).hasAuditFinding("OTHER"), "audit finding OTHER", "NO_LOOKBACK: Late rows"),
                claim(
                        () -> assertThat(PLAN).hasVerdict(Verdict.SAFE),
                        "to be SAFE",
                        "LOOKUP at line 4: Joins depots. [like '100%']"),
                claim(() -> assertThat(PLAN).hasFinding("OTHER"), "the finding OTHER", "Verdict: CONDITIONAL"),
                claim(() -> assertThat(PLAN).assumes("NO_TIES"), "the assumption NO_TIES", "NO_DELETES on raw.orders"),
                claim(() -> assertThat(PLAN).doesNotAssume("NO_DELETES"), "no assumption NO_DELETES", "Rows stay."),
                claim(() -> assertThat(PLAN).hasRewriteContaining("where"), "'where' in the rewrite", "select 1"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("falseClaims")
    void aFalseClaimFailsAndGivesTheBackground(Runnable claim, String expectation, String background) {
        assertThatThrownBy(claim::run)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(expectation, background);
    }

    private static Arguments claim(Runnable claim, String expectation, String background) {
        return arguments(claim, expectation, background);
    }
}
