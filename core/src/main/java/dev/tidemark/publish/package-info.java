/** Publishes reports to a table in a warehouse, for BI tools. */
@NullMarked
@ValueStyle
package dev.tidemark.publish;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
