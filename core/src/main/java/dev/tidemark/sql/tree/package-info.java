/** The syntax tree of a SELECT statement, with the place of every node in the text. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.sql.tree;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
