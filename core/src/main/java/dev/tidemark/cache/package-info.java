/** Keeps the settled days of a live history in a folder. */
@NullMarked
@ValueStyle
package dev.tidemark.cache;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
