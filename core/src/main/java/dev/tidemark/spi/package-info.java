/**
 * What a warehouse module implements, and how it is found. A module provides a {@link
 * dev.tidemark.spi.QueryHistorySource} with a {@link dev.tidemark.dialect.Dialect}; live reading and publishing are
 * optional.
 */
@NullMarked
@ValueStyle
package dev.tidemark.spi;

import dev.tidemark.internal.ValueStyle;
import org.jspecify.annotations.NullMarked;
