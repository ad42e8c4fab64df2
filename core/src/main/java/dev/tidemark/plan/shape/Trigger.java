package dev.tidemark.plan.shape;

import dev.tidemark.plan.lineage.Scan;
import dev.tidemark.plan.lineage.Term;
import java.util.List;

/**
 * A scan's rows count as recent also when a row that they are joined to is.
 *
 * @param terms over the scan's columns, what it is joined by
 * @param sources the joined scans, each with what it is joined by
 */
public record Trigger(Scan scan, List<Term> terms, List<Cut> sources) {}
