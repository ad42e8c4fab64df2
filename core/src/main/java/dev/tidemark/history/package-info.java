/** Reads query histories that were exported to files. */
@NullMarked
@ValueStyle
package dev.tidemark.history;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
