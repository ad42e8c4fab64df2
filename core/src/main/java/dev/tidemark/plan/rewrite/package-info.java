/** Writes a chosen conversion into a model's file, and the same into its compiled SQL. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.plan.rewrite;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
