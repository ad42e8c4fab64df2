/** What the terminal and the HTML page both say about a model, before either lays it out. */
@NullMarked
package dev.tidemark.cli.view;

import org.jspecify.annotations.NullMarked;
