/** The unchecked exceptions that Tidemark throws. */
@NullMarked
@ValueStyle
package dev.tidemark.error;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
