/** A query as relational operators, each of which knows its columns' lineage, its keys, and how its rows can change. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.plan.lineage;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
