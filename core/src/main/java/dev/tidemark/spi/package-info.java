/** What a warehouse module implements, and how it is found. */
@NullMarked
@ValueStyle
package dev.tidemark.spi;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
