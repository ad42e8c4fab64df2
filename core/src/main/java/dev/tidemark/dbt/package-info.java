/** A dbt project as its {@code manifest.json} and {@code catalog.json} describe it. */
@NullMarked
@ValueStyle
package dev.tidemark.dbt;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
