/** A model's file: its Jinja tags, which part of it became which part of the compiled SQL, and edits to both. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.plan.file;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
