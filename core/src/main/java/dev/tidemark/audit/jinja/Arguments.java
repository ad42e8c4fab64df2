package dev.tidemark.audit.jinja;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The arguments of a call in Jinja. */
record Arguments(List<Term> positional, Map<String, Term> named) {
    Optional<Term> find(int position, String name) {
        return position < positional.size()
                ? Optional.of(positional.get(position))
                : Optional.ofNullable(named.get(name));
    }

    /** What the argument prints. */
    String text(int position, String name) {
        return find(position, name).orElse(Term.UNKNOWN).text();
    }
}
