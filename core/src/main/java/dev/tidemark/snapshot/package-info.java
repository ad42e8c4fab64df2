/** Keeps one report a day in a folder, and compares a report with the last one kept. */
@NullMarked
@ValueStyle
package dev.tidemark.snapshot;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
