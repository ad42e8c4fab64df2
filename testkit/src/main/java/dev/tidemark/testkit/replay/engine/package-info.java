/** Runs SQL over JDBC, and writes a model's rows into its table as dbt's incremental strategies do. */
@NullMarked
package dev.tidemark.testkit.replay.engine;

import org.jspecify.annotations.NullMarked;
