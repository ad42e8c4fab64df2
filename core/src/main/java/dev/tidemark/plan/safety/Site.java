package dev.tidemark.plan.safety;

import dev.tidemark.sql.tree.Span;

/**
 * A stretch of one model's compiled SQL.
 *
 * @param nodeId the model
 */
public record Site(String nodeId, Span span) {}
