/** JUnit Jupiter suites that a warehouse module's tests extend. The user supplies JUnit and AssertJ, which are optional. */
@NullMarked
package dev.tidemark.testkit.contract;

import org.jspecify.annotations.NullMarked;
