package dev.tidemark.cli.soundness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.plan.safety.SafetyRule;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The soundness test can fail: with any one of the planner's safety rules off, it finds an unsound plan. */
class SafetyRulesTest {
    private static final int MOST_CASES = 6_000;
    private static final int STREAMS = 4;
    private static final List<Planned> PLANS = new ArrayList<>();
    private static final Trials TRIALS = new Trials();

    @AfterAll
    static void close() {
        TRIALS.close();
        PLANS.clear();
    }

    @ParameterizedTest
    @EnumSource(SafetyRule.class)
    void withoutTheRuleSomePlanIsUnsound(SafetyRule rule) {
        OptionalInt witness = IntStream.range(0, MOST_CASES)
                .filter(seed -> breaksOnlyWithout(rule, planned(seed)))
                .findFirst();

        assertThat(witness).as("a seed whose plan needs %s", rule).isPresent();
    }

    private static Planned planned(int seed) {
        if (seed == PLANS.size()) {
            PLANS.add(Planned.of(Generator.generate(seed)));
        }
        return PLANS.get(seed);
    }

    private static boolean breaksOnlyWithout(SafetyRule rule, Planned careful) {
        Planned careless = careful.without(rule);
        return careless.converts()
                && !careless.plan().equals(careful.plan())
                && breaks(careless)
                && !(careful.converts() && breaks(careful));
    }

    private static boolean breaks(Planned planned) {
        return IntStream.range(0, STREAMS)
                .anyMatch(stream -> TRIALS.replay(planned, stream).kind() == Outcome.Kind.UNSOUND);
    }
}
