package dev.tidemark;

import dev.tidemark.dbt.DbtProject;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.error.CancelledException;
import dev.tidemark.error.TidemarkException;
import dev.tidemark.report.Report;
import dev.tidemark.spi.QueryHistory;

/**
 * Makes reports. Each call reads its history once, keeps no state, and stops with a {@link CancelledException} when its
 * thread is interrupted. What cannot be read whole throws a {@link TidemarkException}: there is no partial report.
 * A call may use one more thread of its own while it runs.
 */
public final class Tidemark {
    private Tidemark() {}

    /** The candidate report: a row for each model with a run in the window. */
    public static Report analyze(DbtProject project, QueryHistory history, AnalysisOptions options) {
        return new Reporter(Gathered.from(project, history, options), options).report(Reporter.Rows.WITH_RUNS);
    }

    /** A row for every table and incremental model, from the project alone: plans and audits, but no runs. */
    public static Report plan(DbtProject project, Dialect dialect, AnalysisOptions options) {
        return new Reporter(Gathered.withoutHistory(project, dialect), options).report(Reporter.Rows.STORED_MODELS);
    }

    /** A row for every table and incremental model, with what the history adds to their plans and audits. */
    public static Report plan(DbtProject project, QueryHistory history, AnalysisOptions options) {
        return new Reporter(Gathered.from(project, history, options), options).report(Reporter.Rows.STORED_MODELS);
    }
}
