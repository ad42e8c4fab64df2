/** Translates a warehouse's SQL for DuckDB, and puts the scenario's clock in place of the real one. */
@NullMarked
package dev.tidemark.testkit.replay.sql;

import org.jspecify.annotations.NullMarked;
