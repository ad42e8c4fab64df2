/** Chooses a model's unique key. Every function here is pure. */
@NullMarked
@ValueStyle
package dev.tidemark.keys;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
