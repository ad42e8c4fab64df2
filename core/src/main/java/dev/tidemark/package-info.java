/**
 * The entry point: {@link dev.tidemark.Tidemark} makes a report from a dbt project and a query history. The description
 * of the module {@code dev.tidemark.core} states what holds for every type: nulls, units, threads and what may change.
 */
@NullMarked
@ValueStyle
package dev.tidemark;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
