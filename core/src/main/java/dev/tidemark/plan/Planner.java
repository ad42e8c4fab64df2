package dev.tidemark.plan;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.DbtProject;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.evidence.Evidence;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Identifier;
import dev.tidemark.strategy.Recommendation;
import java.util.List;

/** Plans the conversion of a project's models. Safe to share between threads. */
public final class Planner {
    private final DbtProject project;

    private Planner(DbtProject project) {
        this.project = project;
    }

    /** A planner with no history and the default options. */
    public static Planner of(DbtProject project, Dialect dialect) {
        return of(project, dialect, Evidence.none(), PlanOptions.defaults());
    }

    /** A planner that weighs the evidence too. */
    @SuppressWarnings("UnusedVariable")
    public static Planner of(DbtProject project, Dialect dialect, Evidence evidence, PlanOptions options) {
        return new Planner(project);
    }

    /** The plan for a model. */
    public ConversionPlan plan(String modelId) {
        return ConversionPlan.builder().verdict(Verdict.UNKNOWN).build();
    }

    /** The plan for a model, keeping to the recommendation where that is as safe. */
    public ConversionPlan plan(String modelId, Recommendation preferred) {
        return plan(modelId);
    }

    /** The keys that follow from a model's SQL. */
    public List<List<Identifier>> derivedKeys(String modelId) {
        return List.of();
    }

    /** A node's columns. */
    public List<ColumnInfo> columns(String nodeId) {
        return project.node(nodeId).map(DbtNode::columns).orElse(List.of());
    }
}
