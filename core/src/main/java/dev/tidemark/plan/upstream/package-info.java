/** Summarises each node of a project once, so that a model is analysed without looking past its parents. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.plan.upstream;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
