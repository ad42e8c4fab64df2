/** The report, as values. */
@NullMarked
@ValueStyle
package dev.tidemark.report;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
