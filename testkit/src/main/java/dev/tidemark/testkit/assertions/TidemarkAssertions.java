package dev.tidemark.testkit.assertions;

import dev.tidemark.plan.ConversionPlan;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import dev.tidemark.testkit.replay.Comparison;
import dev.tidemark.testkit.replay.ReplayResult;

/** The entry points. Import them statically, beside AssertJ's own. */
public final class TidemarkAssertions {
    private TidemarkAssertions() {}

    /** Assertions on a report. */
    public static ReportAssert assertThat(Report report) {
        return new ReportAssert(report);
    }

    /** Assertions on one row of a report. */
    public static ModelReportAssert assertThat(ModelReport row) {
        return new ModelReportAssert(row);
    }

    /** Assertions on a conversion plan. */
    public static PlanAssert assertThat(ConversionPlan plan) {
        return new PlanAssert(plan);
    }

    /** Assertions on a replay. */
    public static ReplayAssert assertThat(ReplayResult result) {
        return new ReplayAssert(result);
    }

    /** Assertions on a comparison of a table with its rebuild. */
    public static ComparisonAssert assertThat(Comparison comparison) {
        return new ComparisonAssert(comparison);
    }
}
