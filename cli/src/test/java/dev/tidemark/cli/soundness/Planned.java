package dev.tidemark.cli.soundness;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.DbtProject;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.evidence.Evidence;
import dev.tidemark.model.DbtAdapter;
import dev.tidemark.model.DmlStats;
import dev.tidemark.plan.Assumption;
import dev.tidemark.plan.ConversionPlan;
import dev.tidemark.plan.PlanOptions;
import dev.tidemark.plan.Planner;
import dev.tidemark.plan.Verdict;
import dev.tidemark.plan.safety.SafetyRule;
import dev.tidemark.spi.Sources;
import dev.tidemark.testkit.fixture.Warehouse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A case with its plan. */
record Planned(Case source, Dialect dialect, DbtProject project, ConversionPlan plan) {
    private static final Map<Warehouse, Dialect> DIALECTS = Arrays.stream(Warehouse.values())
            .collect(Collectors.toMap(
                    each -> each, each -> Sources.named(each.adapterType()).dialect()));

    static Planned of(Case source) {
        return plan(source, source.fixture().toDbtProject());
    }

    Planned without(SafetyRule rule) {
        return rule.without(() -> plan(source, project));
    }

    private static Planned plan(Case source, DbtProject project) {
        Dialect dialect = DIALECTS.get(source.warehouse());
        Evidence.Builder evidence = Evidence.builder().adapterVersion(source.adapterVersion());
        source.insertsOnly()
                .forEach(table ->
                        evidence.putDml(node(project, table.tableName()).uniqueId(), DmlStats.of(60, 0, 0, 0)));
        PlanOptions options = PlanOptions.builder().lateDays(source.lateDays()).build();
        Planner planner = Planner.of(project, dialect, evidence.build(), options);
        return new Planned(
                source,
                dialect,
                project,
                planner.plan(node(project, source.subject().name()).uniqueId()));
    }

    private static DbtNode node(DbtProject project, String name) {
        return project.nodes().values().stream()
                .filter(node -> node.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    DbtNode node(String name) {
        return node(project, name);
    }

    boolean converts() {
        return plan.verdict() == Verdict.SAFE || plan.verdict() == Verdict.CONDITIONAL;
    }

    DbtAdapter adapter() {
        return DbtAdapter.builder()
                .type(source.warehouse().adapterType())
                .version(source.adapterVersion())
                .build();
    }

    List<Assumption> assumptionsOn(String name) {
        Optional<String> id = Optional.of(node(name).uniqueId());
        return plan.assumptions().stream()
                .filter(each -> each.nodeId().equals(id))
                .toList();
    }

    Promises promises(RawTable table) {
        String id = node(table.tableName()).uniqueId();
        boolean frozen = plan.assumptions().stream()
                .anyMatch(each -> each.code().equals("LOOKUP_NEVER_CHANGES")
                        && reads(each.nodeId().orElseThrow(), id));
        return new Promises(
                table,
                assumptionsOn(table.tableName()),
                frozen,
                source.insertsOnly().contains(table));
    }

    private boolean reads(String nodeId, String originId) {
        return nodeId.equals(originId)
                || project.nodes().get(nodeId).dependsOn().stream().anyMatch(parent -> reads(parent, originId));
    }

    @Override
    public String toString() {
        String assumptions = plan.assumptions().stream()
                .map(each -> "  " + each.code() + (each.base() ? " (base) " : " ")
                        + each.nodeId().orElse("") + each.columns())
                .collect(Collectors.joining("\n"));
        return source + "\n" + plan.verdict() + "\n" + assumptions + "\n\n"
                + plan.rewrittenSql().orElse("");
    }
}
