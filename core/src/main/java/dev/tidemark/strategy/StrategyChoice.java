package dev.tidemark.strategy;

import dev.tidemark.model.Confidence;
import dev.tidemark.model.Strategy;
import org.immutables.value.Value;

/** A row of the decision matrix. */
@Value.Immutable
public interface StrategyChoice {
    /** What the evidence points to. */
    Strategy strategy();

    /** How strongly. */
    Confidence confidence();

    /** A strategy with its confidence. */
    static StrategyChoice of(Strategy strategy, Confidence confidence) {
        return builder().strategy(strategy).confidence(confidence).build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableStrategyChoice.Builder {
        Builder() {}
    }
}
