/** What a model costs, and what converting it would save. */
@NullMarked
@ValueStyle
package dev.tidemark.cost;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
