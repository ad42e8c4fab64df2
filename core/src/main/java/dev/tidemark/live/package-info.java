/** What the warehouse modules share for querying through JDBC. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.live;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
