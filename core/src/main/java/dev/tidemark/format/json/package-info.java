/** The JSON form of a report, which the JSON writer and snapshots share. Not exported. */
@NullMarked
@ValueStyle
package dev.tidemark.format.json;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
