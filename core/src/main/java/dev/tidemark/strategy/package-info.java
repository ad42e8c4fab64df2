/** Chooses an incremental strategy from DML evidence, and guards the choice against what a warehouse cannot do. */
@NullMarked
@ValueStyle
package dev.tidemark.strategy;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
