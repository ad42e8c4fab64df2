/** The audit of models that are already incremental. */
@NullMarked
@ValueStyle
package dev.tidemark.audit;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
