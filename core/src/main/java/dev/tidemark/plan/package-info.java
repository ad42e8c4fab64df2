/** Reads a model's SQL, says whether converting it is safe, and rewrites it. */
@NullMarked
@ValueStyle
package dev.tidemark.plan;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
