/** A parser of SELECT statements, and what is known of the functions that they call. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.sql.parse;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
