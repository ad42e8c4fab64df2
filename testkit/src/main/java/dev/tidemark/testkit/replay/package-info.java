/** Runs dbt models as dbt would, on an embedded engine, and compares incremental tables with their rebuilds. */
@NullMarked
@ValueStyle
package dev.tidemark.testkit.replay;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
