/** Lets a warehouse module read its exported histories with Tidemark's own readers. */
@NullMarked
package dev.tidemark.export;

import org.jspecify.annotations.NullMarked;
