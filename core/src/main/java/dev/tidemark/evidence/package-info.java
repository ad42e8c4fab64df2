/** What one pass over a history shows about a project. */
@NullMarked
@ValueStyle
package dev.tidemark.evidence;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
