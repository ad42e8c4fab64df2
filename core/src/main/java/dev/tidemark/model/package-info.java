/** The immutable values that evidence and decisions are made of. All are safe to share between threads. */
@NullMarked
@ValueStyle
package dev.tidemark.model;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
