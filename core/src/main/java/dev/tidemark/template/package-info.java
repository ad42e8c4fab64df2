/** Renders a recommendation as code to paste. Every function here is pure. */
@NullMarked
@ValueStyle
package dev.tidemark.template;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
