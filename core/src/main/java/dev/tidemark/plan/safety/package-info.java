/** What a conversion rests on and what rules one out, as the analysis gathers them. Not API. */
@NullMarked
@ValueStyle
package dev.tidemark.plan.safety;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
