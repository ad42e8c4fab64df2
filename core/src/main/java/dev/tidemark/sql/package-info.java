/** The SQL lexer that attribution, read analysis and the parser share. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.sql;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
