/** What differs between warehouses' SQL and dbt adapters. Core asks a dialect, and never a warehouse's name. */
@NullMarked
@ValueStyle
package dev.tidemark.dialect;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
