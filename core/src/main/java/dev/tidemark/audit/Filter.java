package dev.tidemark.audit;

import dev.tidemark.plan.Finding;
import java.util.OptionalInt;
import java.util.Set;

/**
 * A condition that keeps the rows from a cut-off on.
 *
 * @param columns the names, in lower case, of the columns that it tests
 * @param inclusive whether it keeps the rows at the cut-off itself
 */
record Filter(Set<String> columns, Cutoff cutoff, boolean inclusive, OptionalInt line, String excerpt) {
    boolean followsTarget() {
        return cutoff.origin() == Cutoff.Origin.TARGET;
    }

    Finding finding(String code, String message) {
        return Finding.builder()
                .code(code)
                .message(message)
                .line(line)
                .excerpt(excerpt)
                .build();
    }
}
