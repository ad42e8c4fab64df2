package dev.tidemark.strategy;

import dev.tidemark.model.Confidence;
import dev.tidemark.model.Strategy;

/**
 * A row of the decision matrix.
 *
 * @param strategy what the evidence points to
 * @param confidence how strongly
 */
public record StrategyChoice(Strategy strategy, Confidence confidence) {}
