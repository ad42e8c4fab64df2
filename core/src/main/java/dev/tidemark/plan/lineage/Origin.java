package dev.tidemark.plan.lineage;

import dev.tidemark.model.Identifier;

/** A column of a relation that is not derived in front of our eyes: a source, seed, snapshot or incremental model. */
public record Origin(String nodeId, Identifier column) {}
