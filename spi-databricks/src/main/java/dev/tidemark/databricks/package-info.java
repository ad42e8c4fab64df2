/** Databricks' dialect and query history. */
@NullMarked
package dev.tidemark.databricks;

import org.jspecify.annotations.NullMarked;
