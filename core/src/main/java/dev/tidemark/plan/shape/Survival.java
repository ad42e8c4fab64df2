package dev.tidemark.plan.shape;

import dev.tidemark.plan.lineage.Aggregation;
import dev.tidemark.plan.lineage.Bits;
import dev.tidemark.plan.lineage.Expansion;
import dev.tidemark.plan.lineage.Filter;
import dev.tidemark.plan.lineage.Join;
import dev.tidemark.plan.lineage.JoinSide;
import dev.tidemark.plan.lineage.Operator;
import dev.tidemark.plan.lineage.Projection;
import dev.tidemark.plan.lineage.Term;
import dev.tidemark.plan.lineage.TopRows;
import dev.tidemark.plan.lineage.Union;
import dev.tidemark.plan.lineage.Windowing;
import dev.tidemark.plan.safety.Needs;
import dev.tidemark.plan.safety.SafetyRule;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out what must hold for no value of some terms to leave a relation, though single rows may. */
final class Survival {
    private record Question(Operator operator, List<Term> terms) {}

    private final Map<Question, Needs> answers = new HashMap<>();

    Needs of(Operator operator, List<Term> terms) {
        Question question = new Question(operator, terms);
        Needs needs = answers.get(question);
        if (needs == null) {
            needs = (answers.size() > Slicer.MOST_QUESTIONS ? Optional.<Needs>empty() : below(operator, terms))
                    .orElseGet(() -> ofEveryRow(operator, Term.reads(terms)));
            answers.put(question, needs);
        }
        return needs;
    }

    /** That no row leaves, and none changes in the columns. */
    static Needs ofEveryRow(Operator operator, BitSet columns) {
        return operator.rows().stay().and(operator.fixed(columns).under(SafetyRule.CONSTANT_KEYS));
    }

    /** The answer, where the operator keeps every value that its inputs have. */
    private Optional<Needs> below(Operator operator, List<Term> terms) {
        BitSet read = Term.reads(terms);
        if (operator instanceof Projection projection) {
            return Optional.of(of(projection.input(), substitute(terms, projection.terms())));
        }
        if (operator instanceof Filter filter) {
            // A value stays if it stays together with the values that let it pass.
            return Optional.of(of(filter.input(), with(terms, filter.condition().reads()))
                    .and(filter.condition().needs()));
        }
        if (operator instanceof Join join && join.kind() == Join.Kind.INNER) {
            JoinSide other = join.other();
            Needs matches =
                    of(other.operator(), with(List.of(), other.tested())).orElse(other.frozen());
            return JoinTerms.on(join, join.main(), terms)
                    .map(own -> of(join.main().operator(), with(own, join.main().tested()))
                            .and(matches));
        }
        if (operator instanceof Aggregation groups
                && read.length() <= groups.keys().size()) {
            return Optional.of(of(groups.input(), substitute(terms, groups.keys())));
        }
        if (operator instanceof Windowing windowing
                && read.length() <= windowing.input().width()) {
            return Optional.of(of(windowing.input(), terms));
        }
        if (operator instanceof TopRows top && Bits.within(read, top.partition())) {
            return Optional.of(of(top.input(), terms));
        }
        if (operator instanceof Expansion expansion
                && expansion.isOuter()
                && read.length() <= expansion.input().width()) {
            return Optional.of(of(expansion.input(), terms));
        }
        if (operator instanceof Union union) {
            return union.branches().stream().map(branch -> of(branch, terms)).reduce(Needs::and);
        }
        if (operator instanceof Join join) {
            Optional<Needs> main = ofSide(join, join.main(), terms);
            return join.kind() == Join.Kind.FULL
                    ? main.flatMap(first -> ofSide(join, join.other(), terms).map(first::and))
                    : main;
        }
        return Optional.empty();
    }

    private Optional<Needs> ofSide(Join join, JoinSide side, List<Term> terms) {
        return JoinTerms.on(join, side, terms).map(own -> of(side.operator(), own));
    }

    private static List<Term> with(List<Term> terms, BitSet tested) {
        return SafetyRule.FILTERED_COLUMNS.applies()
                ? Stream.concat(terms.stream(), tested.stream().mapToObj(Term::column))
                        .distinct()
                        .toList()
                : terms;
    }

    /** Any term that has grown large is replaced by the columns that it reads, which is a stronger claim. */
    private static List<Term> substitute(List<Term> terms, List<Term> definitions) {
        return terms.stream()
                .map(term -> term.substitute(definitions::get))
                .flatMap(term -> term.size() > Slicer.LARGEST_TERM
                        ? term.reads().stream().mapToObj(Term::column)
                        : Stream.of(term))
                .distinct()
                .toList();
    }
}
