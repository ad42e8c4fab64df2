package dev.tidemark.plan.bind;

import dev.tidemark.model.Identifier;
import dev.tidemark.plan.lineage.Field;
import dev.tidemark.plan.lineage.Operator;
import dev.tidemark.plan.lineage.Projection;
import dev.tidemark.plan.lineage.Term;
import dev.tidemark.plan.lineage.WindowCall;
import dev.tidemark.plan.lineage.Windowing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Takes the window functions out of terms and computes them as columns. */
final class Windows {
    private Windows() {}

    /** The input with a column for each window function in the terms, which are changed to read those columns. */
    static Operator compute(Binder binder, Operator input, List<Term> terms) {
        Operator operator = input;
        while (terms.stream().anyMatch(term -> term.contains(Term.Kind.WINDOW))) {
            operator = withPartitions(operator, terms);
            Map<Term, Term> columns = new HashMap<>();
            List<WindowCall> calls = new ArrayList<>();
            for (Term window : innermost(terms)) {
                columns.put(window, Term.column(operator.width() + calls.size()));
                BitSet partition = Term.reads(window.argument(1).arguments().stream()
                        .filter(Term::isColumn)
                        .toList());
                calls.add(new WindowCall(window, partition, binder.site(Objects.requireNonNull(window.source()))));
            }
            operator = new Windowing(operator, calls);
            terms.replaceAll(term -> replace(term, columns));
        }
        return operator;
    }

    /** Makes a column of each expression that a window is partitioned by, so that it can be a key. */
    private static Operator withPartitions(Operator input, List<Term> terms) {
        List<Term> extended = Term.columns(input.width());
        List<Identifier> names =
                new ArrayList<>(input.fields().stream().map(Field::name).toList());
        Map<Term, Term> columns = new HashMap<>();
        for (Term window : innermost(terms)) {
            for (Term part : window.argument(1).arguments()) {
                if (!part.isColumn()
                        && !part.isConstant()
                        && columns.putIfAbsent(part, Term.column(extended.size())) == null) {
                    extended.add(part);
                    names.add(Field.UNNAMED);
                }
            }
        }
        if (columns.isEmpty()) {
            return input;
        }
        terms.replaceAll(term -> replace(term, columns));
        return Projection.of(input, extended, names);
    }

    private static Set<Term> innermost(List<Term> terms) {
        Set<Term> found = new LinkedHashSet<>();
        terms.forEach(term -> addInnermost(term, found));
        return found;
    }

    private static void addInnermost(Term term, Set<Term> found) {
        if (term.arguments().stream().anyMatch(argument -> argument.contains(Term.Kind.WINDOW))) {
            term.arguments().forEach(argument -> addInnermost(argument, found));
        } else if (term.kind() == Term.Kind.WINDOW) {
            found.add(term);
        }
    }

    private static Term replace(Term term, Map<Term, Term> replacements) {
        Term replacement = replacements.get(term);
        return replacement != null ? replacement : term.mapArguments(argument -> replace(argument, replacements));
    }
}
