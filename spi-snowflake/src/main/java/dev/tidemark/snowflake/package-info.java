/** Snowflake's dialect and query history. */
@NullMarked
package dev.tidemark.snowflake;

import org.jspecify.annotations.NullMarked;
