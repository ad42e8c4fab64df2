/** The report as one HTML page. The records here are what the templates see, and an empty string hides a section. */
@NullMarked
package dev.tidemark.cli.html;

import org.jspecify.annotations.NullMarked;
