package dev.tidemark.testkit.assertions;

import dev.tidemark.testkit.replay.ReplayOutcome;
import dev.tidemark.testkit.replay.ReplayResult;

/** Assertions on a replay. A failure gives each scenario's outcome, with the run and the rows of any that differs. */
public final class ReplayAssert extends ExplainedAssert<ReplayAssert, ReplayResult> {
    ReplayAssert(ReplayResult result) {
        super(result, ReplayAssert.class);
    }

    /** After every run of every scenario, the model equalled its full refresh. An inconclusive replay fails. */
    public ReplayAssert equalsFullRefresh() {
        return expectEqual("the outcome", ReplayResult::outcome, ReplayOutcome.MATCHES);
    }

    /** In some scenario the model came to differ from its full refresh. An inconclusive replay fails. */
    public ReplayAssert differsFromFullRefresh() {
        return expectEqual("the outcome", ReplayResult::outcome, ReplayOutcome.DIFFERS);
    }

    @Override
    String background() {
        return "\n" + actual.describe();
    }
}
