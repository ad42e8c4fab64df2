/** Plumbing shared by Tidemark's own modules. Not API. */
@NullMarked
package dev.tidemark.internal;

import org.jspecify.annotations.NullMarked;
