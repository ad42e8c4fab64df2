/** Makes up rows so that a model's joins match and its filters pass, and reads the user's own. */
@NullMarked
package dev.tidemark.testkit.replay.data;

import org.jspecify.annotations.NullMarked;
