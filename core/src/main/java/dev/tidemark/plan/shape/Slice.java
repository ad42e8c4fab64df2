package dev.tidemark.plan.shape;

import dev.tidemark.plan.safety.Needs;
import java.util.BitSet;

/**
 * One way to pick the part of a result that a run recomputes.
 *
 * @param columns the output columns by which it is picked; none for rows, or for an entity that is not in the output
 * @param cutoff the output column that tells how far the table is loaded; negative when none does
 * @param weight how much the choice weighs apart from its needs
 */
public record Slice(Shape shape, BitSet columns, Reach reach, int cutoff, Needs needs, int weight) {}
