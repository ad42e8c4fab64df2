/** AssertJ assertions whose failures explain themselves. AssertJ is an optional dependency, which the user supplies. */
@NullMarked
package dev.tidemark.testkit.assertions;

import org.jspecify.annotations.NullMarked;
