/** The {@code tidemark} command: its commands and their options, as a thin front on the public API. */
@NullMarked
package dev.tidemark.cli;

import org.jspecify.annotations.NullMarked;
