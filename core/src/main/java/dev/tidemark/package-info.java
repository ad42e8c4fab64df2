/** The entry point: {@link dev.tidemark.Tidemark} makes a report from a dbt project and a query history. */
@NullMarked
@ValueStyle
package dev.tidemark;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
