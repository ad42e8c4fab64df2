/** Writes a report as JSON, CSV, Markdown or a patch, using nothing but the report's public accessors. */
@NullMarked
@ValueStyle
package dev.tidemark.format;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
