package dev.tidemark.testkit.assertions;

import dev.tidemark.plan.ConversionPlan;
import dev.tidemark.plan.Verdict;

/** Assertions on a conversion plan. A failure gives its verdict, findings and assumptions. */
public final class PlanAssert extends ExplainedAssert<PlanAssert, ConversionPlan> {
    PlanAssert(ConversionPlan plan) {
        super(plan, PlanAssert.class);
    }

    /** This is the verdict. */
    public PlanAssert hasVerdict(Verdict verdict) {
        return expectEqual("the verdict", ConversionPlan::verdict, verdict);
    }

    /** There is a finding with this code. */
    public PlanAssert hasFinding(String code) {
        return expect(
                plan -> plan.findings().stream()
                        .anyMatch(finding -> finding.code().equals(code)),
                "the finding " + code);
    }

    /** There is an assumption with this code. */
    public PlanAssert assumes(String code) {
        return expect(plan -> hasAssumption(plan, code), "the assumption " + code);
    }

    /** There is no assumption with this code. */
    public PlanAssert doesNotAssume(String code) {
        return expect(plan -> !hasAssumption(plan, code), "no assumption " + code);
    }

    /** There is a rewritten file, and it holds this text. */
    public PlanAssert hasRewriteContaining(String text) {
        expect(plan -> plan.rewrittenSql().isPresent(), "a rewrite");
        String file = actual.rewrittenSql().orElseThrow();
        return expect(plan -> file.contains(text), "'" + text + "' in the rewrite, which is:\n" + file + "\n");
    }

    private static boolean hasAssumption(ConversionPlan plan, String code) {
        return plan.assumptions().stream()
                .anyMatch(assumption -> assumption.code().equals(code));
    }

    @Override
    String background() {
        return Explanations.of(actual);
    }
}
