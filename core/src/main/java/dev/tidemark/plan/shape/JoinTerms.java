package dev.tidemark.plan.shape;

import dev.tidemark.plan.lineage.Aggregation;
import dev.tidemark.plan.lineage.Expansion;
import dev.tidemark.plan.lineage.Filter;
import dev.tidemark.plan.lineage.Join;
import dev.tidemark.plan.lineage.JoinSide;
import dev.tidemark.plan.lineage.Operator;
import dev.tidemark.plan.lineage.Projection;
import dev.tidemark.plan.lineage.Scan;
import dev.tidemark.plan.lineage.Term;
import dev.tidemark.plan.lineage.TopRows;
import dev.tidemark.plan.lineage.Windowing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries terms from one side of a join to the other, and from a join to a scan. */
final class JoinTerms {
    private JoinTerms() {}

    /** Terms over one side's own columns that have the same values in every row that holds a row of that side. */
    static Optional<List<Term>> on(Join join, JoinSide side, List<Term> terms) {
        List<Term> own = new ArrayList<>();
        for (Term term : terms) {
            // A row that an outer join keeps unmatched has NULL there, whatever the main side holds.
            boolean padded = join.kind() == Join.Kind.FULL
                    || (join.kind() != Join.Kind.INNER && !join.main().holds(term));
            Term moved = padded ? ofEither(join, side, term) : moved(join, side, term);
            if (moved == null) {
                return Optional.empty();
            }
            own.add(moved);
        }
        return Optional.of(own);
    }

    private static @Nullable Term moved(Join join, JoinSide side, Term term) {
        if (side.holds(term)) {
            return term.shifted(-side.offset());
        }
        JoinSide from = side.equals(join.main()) ? join.other() : join.main();
        int pair = from.holds(term) ? from.equated().indexOf(term.shifted(-from.offset())) : -1;
        if (pair >= 0) {
            return side.equated().get(pair);
        }
        boolean movable =
                !term.isColumn() && term.arguments().stream().allMatch(argument -> moved(join, side, argument) != null);
        return movable ? term.mapArguments(argument -> Objects.requireNonNull(moved(join, side, argument))) : null;
    }

    /** {@code coalesce(a.id, b.id)}, where the join equates the two. */
    private static @Nullable Term ofEither(Join join, JoinSide side, Term term) {
        for (int pair = 0;
                pair < side.equated().size()
                        && term.is("coalesce")
                        && term.arguments().size() == 2;
                pair++) {
            Term main = join.main().equated().get(pair).shifted(join.main().offset());
            Term other = join.other().equated().get(pair).shifted(join.other().offset());
            if (term.arguments().contains(main) && term.arguments().contains(other)) {
                return side.equated().get(pair);
            }
        }
        return null;
    }

    /** For each row of the operator in which the terms are not NULL, a scanned row behind it has the same values. */
    static Optional<List<Cut>> locate(Operator operator, List<Term> terms) {
        if (terms.stream()
                .anyMatch(term ->
                        term.size() > Slicer.LARGEST_TERM || !term.needs().isEmpty())) {
            return Optional.empty();
        }
        if (operator instanceof Scan scan) {
            return Optional.of(List.of(new Cut(scan, terms, null)));
        }
        if (operator instanceof Projection projection) {
            return locate(
                    projection.input(),
                    terms.stream()
                            .map(term -> term.substitute(projection.terms()::get))
                            .toList());
        }
        if (operator instanceof Aggregation groups) {
            return Term.reads(terms).length() > groups.keys().size()
                    ? Optional.empty()
                    : locate(
                            groups.input(),
                            terms.stream()
                                    .map(term -> term.substitute(groups.keys()::get))
                                    .toList());
        }
        if (operator instanceof Join join) {
            JoinSide side = terms.stream().allMatch(join.main()::holds) ? join.main() : join.other();
            boolean padded =
                    join.kind() == Join.Kind.FULL || (join.kind() != Join.Kind.INNER && side.equals(join.other()));
            return terms.stream().allMatch(side::holds)
                            && (!padded || terms.stream().allMatch(Term::isColumn))
                    ? locate(
                                    side.operator(),
                                    terms.stream()
                                            .map(term -> term.shifted(-side.offset()))
                                            .toList())
                            .filter(cuts -> !padded
                                    || cuts.stream()
                                            .allMatch(
                                                    cut -> cut.terms().stream().noneMatch(Term::isConstant)))
                    : Optional.empty();
        }
        return rowByRowInput(operator)
                .filter(input -> Term.reads(terms).length() <= input.width())
                .flatMap(input -> locate(input, terms));
    }

    private static Optional<Operator> rowByRowInput(Operator operator) {
        if (operator instanceof Filter filter) {
            return Optional.of(filter.input());
        }
        if (operator instanceof TopRows top) {
            return Optional.of(top.input());
        }
        if (operator instanceof Windowing windowing) {
            return Optional.of(windowing.input());
        }
        return operator instanceof Expansion expansion ? Optional.of(expansion.input()) : Optional.empty();
    }
}
