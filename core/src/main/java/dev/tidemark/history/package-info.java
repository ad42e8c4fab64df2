/** Reads query histories that were exported to files. */
@NullMarked
package dev.tidemark.history;

import org.jspecify.annotations.NullMarked;
