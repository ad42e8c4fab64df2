package dev.tidemark.testkit.assertions;

import dev.tidemark.plan.ConversionPlan;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;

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
}
