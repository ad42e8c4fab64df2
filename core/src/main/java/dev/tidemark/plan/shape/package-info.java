/** Finds the ways in which a model could be recomputed in part, and picks the one that assumes least. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.plan.shape;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
