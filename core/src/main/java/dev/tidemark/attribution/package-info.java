/** Ties statements to the models that they build. Every function here is pure. */
@NullMarked
@ValueStyle
package dev.tidemark.attribution;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
