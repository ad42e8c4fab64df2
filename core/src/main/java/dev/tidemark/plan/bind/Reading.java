package dev.tidemark.plan.bind;

import dev.tidemark.sql.tree.From;
import dev.tidemark.sql.tree.Name;
import dev.tidemark.sql.tree.Select;
import dev.tidemark.sql.tree.Source;
import java.util.Optional;

/**
 * One source in one FROM.
 *
 * @param qualifier the name by which the select refers to it
 * @param filterable whether a condition in the select's WHERE removes only this source's rows and what they join
 */
public record Reading(Select select, Source source, Optional<Name> qualifier, boolean filterable) {
    /** Whether the select reads nothing else. */
    public boolean isAlone() {
        From from = select.from().orElseThrow();
        return from.joins().isEmpty() && !(from.first() instanceof Source.Joined);
    }
}
