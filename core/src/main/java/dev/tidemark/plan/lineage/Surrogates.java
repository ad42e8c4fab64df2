package dev.tidemark.plan.lineage;

import java.util.List;
import java.util.Set;

/** Recognises a term that gives different values for different values of its columns, as a surrogate key does. */
final class Surrogates {
    private static final Set<String> ENCODINGS = Set.of(
            "md5",
            "md5_hex",
            "md5_binary",
            "sha",
            "sha1",
            "sha2",
            "hex",
            "to_hex",
            "to_varchar",
            "cast string",
            "cast text",
            "cast varchar");
    private static final Set<String> NULL_MARKERS = Set.of("coalesce", "nvl", "ifnull");

    private Surrogates() {}

    static boolean keepsApart(Term term) {
        if (term.isColumn()) {
            return true;
        }
        if (term.kind() != Term.Kind.CALL || term.arguments().isEmpty()) {
            return false;
        }
        List<Term> rest = term.arguments().subList(1, term.arguments().size());
        if (ENCODINGS.contains(term.name()) || NULL_MARKERS.contains(term.name())) {
            boolean formats = term.is("to_varchar") && !rest.isEmpty();
            return !formats && keepsApart(term.argument(0)) && rest.stream().allMatch(Term::isConstant);
        }
        if (term.is("concat_ws")) {
            return isSeparator(term.argument(0))
                    && rest.stream().allMatch(part -> part.isConstant() || keepsApart(part));
        }
        return (term.is("concat") || term.is("||")) && areSeparated(term.arguments());
    }

    /** With nothing between them, 1 and 23 read the same as 12 and 3. */
    private static boolean areSeparated(List<Term> parts) {
        boolean afterValue = false;
        for (Term part : parts) {
            if (isSeparator(part)) {
                afterValue = false;
            } else if (!part.isConstant()) {
                if (afterValue || !keepsApart(part)) {
                    return false;
                }
                afterValue = true;
            }
        }
        return true;
    }

    private static boolean isSeparator(Term term) {
        return term.kind() == Term.Kind.LITERAL
                && term.name().startsWith("'")
                && term.name().length() > 2;
    }
}
