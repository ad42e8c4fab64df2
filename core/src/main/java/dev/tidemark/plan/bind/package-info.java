/** Resolves the names in a model's compiled SQL and turns it into relational operators. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.plan.bind;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
