/** Renders the Jinja of a dbt model, with no way to reach Java objects or files and with bounded work. */
@NullMarked
package dev.tidemark.testkit.replay.jinja;

import org.jspecify.annotations.NullMarked;
