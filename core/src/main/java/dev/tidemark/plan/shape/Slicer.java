package dev.tidemark.plan.shape;

import dev.tidemark.plan.lineage.Aggregation;
import dev.tidemark.plan.lineage.Barrier;
import dev.tidemark.plan.lineage.Bits;
import dev.tidemark.plan.lineage.Bucket;
import dev.tidemark.plan.lineage.Expansion;
import dev.tidemark.plan.lineage.Filter;
import dev.tidemark.plan.lineage.Floor;
import dev.tidemark.plan.lineage.Join;
import dev.tidemark.plan.lineage.JoinSide;
import dev.tidemark.plan.lineage.Operator;
import dev.tidemark.plan.lineage.Projection;
import dev.tidemark.plan.lineage.Rows;
import dev.tidemark.plan.lineage.Scan;
import dev.tidemark.plan.lineage.Term;
import dev.tidemark.plan.lineage.TopRows;
import dev.tidemark.plan.lineage.Union;
import dev.tidemark.plan.lineage.WindowCall;
import dev.tidemark.plan.lineage.Windowing;
import dev.tidemark.plan.safety.Reason;
import dev.tidemark.plan.safety.SafetyRule;
import dev.tidemark.plan.safety.Site;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the choice of a part of the result down to the scans. It gets there only if filtering the scans gives exactly
 * that part, and on the way it gathers what must hold for the part to take in every row that has changed.
 */
final class Slicer {
    /** No filter repeats an expression with more terms than this. */
    static final int LARGEST_TERM = 200;

    /** Shared CTEs that are each reached with different terms could otherwise take exponential time. */
    static final int MOST_QUESTIONS = 50_000;

    private record Question(Operator operator, List<Term> terms) {}

    private final Shape shape;
    private final boolean followsJoins;
    private final Cutter cutter;
    private final Site anywhere;
    private final Map<Question, Reach> answers = new HashMap<>();
    private @Nullable Slicer entities;

    Slicer(Shape shape, boolean followsJoins, Cutter cutter, Site anywhere) {
        this.shape = shape;
        this.followsJoins = followsJoins;
        this.cutter = cutter;
        this.anywhere = anywhere;
    }

    /** The terms are the entity, or the one time column of a range, or none for rows. */
    Reach slice(Operator operator, List<Term> terms) {
        Question question = new Question(operator, terms);
        Reach reach = answers.get(question);
        if (reach == null) {
            reach = answers.size() > MOST_QUESTIONS || isAnyTooLarge(terms)
                    ? Reach.blocked(Reason.NO_ENTITY, anywhere)
                    : answer(operator, terms);
            answers.put(question, reach);
        }
        return reach;
    }

    private static boolean isAnyTooLarge(List<Term> terms) {
        for (Term term : terms) {
            if (term.size() > LARGEST_TERM) {
                return true;
            }
        }
        return false;
    }

    private Reach answer(Operator operator, List<Term> terms) {
        if (operator instanceof Scan scan) {
            return cutter.cut(shape, scan, terms);
        }
        if (operator instanceof Projection projection) {
            return through(projection.input(), terms, projection.terms(), anywhere);
        }
        if (operator instanceof Filter filter) {
            return slice(filter.input(), terms);
        }
        if (operator instanceof TopRows top) {
            return slice(top.input(), terms);
        }
        if (operator instanceof Expansion expansion) {
            return Term.reads(terms).length() <= expansion.input().width()
                    ? slice(expansion.input(), terms)
                    : Reach.blocked(Reason.NO_ENTITY, anywhere);
        }
        if (operator instanceof Aggregation aggregation) {
            return groups(aggregation, terms);
        }
        if (operator instanceof Windowing windowing) {
            return partitions(windowing, terms);
        }
        if (operator instanceof Union union) {
            return union.branches().stream()
                    .map(branch -> branch(branch, terms))
                    .reduce((left, right) -> left.and(right, anywhere))
                    .orElseThrow();
        }
        if (operator instanceof Join join) {
            return join(join, terms);
        }
        return operator instanceof Barrier barrier
                ? Reach.needing(barrier.obstacle().alone())
                : Reach.blocked(Reason.NO_WATERMARK, anywhere);
    }

    private Reach branch(Operator branch, List<Term> terms) {
        return shape == Shape.ROWS && branch.rows().pace() == Rows.Pace.STATIC
                ? Reach.lookup(branch, anywhere).repeating()
                : slice(branch, terms);
    }

    private Reach through(Operator input, List<Term> terms, List<Term> definitions, Site site) {
        List<Term> below = new ArrayList<>(terms.size());
        boolean repeatable = true;
        for (Term term : terms) {
            Term defined = term.substitute(definitions::get);
            below.add(defined);
            repeatable &= canBeRepeated(defined);
        }
        if (shape == Shape.RANGE) {
            return Floor.unshifted(below.get(0))
                    .map(floor ->
                            slice(input, List.of(Term.column(floor.column()))).from(floor.bucket(), site))
                    .orElseGet(() -> Reach.blocked(Reason.NO_ENTITY, site));
        }
        return repeatable ? slice(input, below) : Reach.blocked(Reason.NO_ENTITY, site);
    }

    private static boolean canBeRepeated(Term term) {
        return !term.contains(Term.Kind.SUBQUERY)
                && !term.contains(Term.Kind.STAMP)
                && !term.needs().isBlocked();
    }

    private Reach groups(Aggregation aggregation, List<Term> terms) {
        Site site = aggregation.site();
        if (shape == Shape.ROWS && !SafetyRule.WHOLE_GROUPS.applies()) {
            return slice(aggregation.input(), terms);
        }
        if (aggregation.keys().stream().allMatch(Term::isConstant)) {
            return Reach.blocked(Reason.SCALAR_AGGREGATE, site);
        }
        if (shape == Shape.ROWS
                || Term.reads(terms).length() > aggregation.keys().size()) {
            return Reach.blocked(Reason.NO_ENTITY, site);
        }
        return through(aggregation.input(), terms, aggregation.keys(), site).past(Reach.Step.Kind.GROUPING, site);
    }

    private Reach partitions(Windowing windowing, List<Term> terms) {
        BitSet read = Term.reads(terms);
        if (shape == Shape.ROWS && !SafetyRule.WHOLE_PARTITIONS.applies()) {
            return slice(windowing.input(), terms);
        }
        Reach own = Reach.NOTHING;
        for (WindowCall call : windowing.calls()) {
            if (call.partition().isEmpty()) {
                return Reach.blocked(Reason.GLOBAL_WINDOW, call.site());
            }
            Optional<Bucket> bucket = shape != Shape.ROWS && Bits.within(read, call.partition())
                    ? Optional.of(Bucket.NONE)
                    : bucketOfPartition(windowing.input(), read, call);
            if (bucket.isEmpty()) {
                return Reach.blocked(Reason.NO_ENTITY, call.site());
            }
            own = own.from(bucket.get(), call.site()).past(Reach.Step.Kind.WINDOW, call.site());
        }
        return slice(windowing.input(), terms).and(own, anywhere);
    }

    /** A range of times takes whole partitions also when they are buckets of the same time. */
    private Optional<Bucket> bucketOfPartition(Operator input, BitSet time, WindowCall call) {
        if (shape != Shape.RANGE || !(input instanceof Projection projection) || time.length() > input.width()) {
            return Optional.empty();
        }
        return Floor.unshifted(projection.terms().get(time.nextSetBit(0)))
                .flatMap(own -> call.partition().stream()
                        .mapToObj(column -> Floor.unshifted(projection.terms().get(column)))
                        .flatMap(Optional::stream)
                        .filter(floor -> floor.column() == own.column())
                        .map(Floor::bucket)
                        .min(Comparator.naturalOrder()));
    }

    private Reach join(Join join, List<Term> terms) {
        Optional<List<Term>> mainTerms = JoinTerms.on(join, join.main(), terms);
        Optional<List<Term>> otherTerms =
                shape == Shape.ROWS ? Optional.empty() : JoinTerms.on(join, join.other(), terms);
        if (mainTerms.isEmpty() || (join.kind() == Join.Kind.FULL && otherTerms.isEmpty())) {
            return Reach.blocked(join.kind() == Join.Kind.FULL ? Reason.FULL_JOIN : Reason.NO_ENTITY, join.site());
        }
        Reach main = side(join, join.main(), mainTerms.get());
        if (join.kind() == Join.Kind.FULL) {
            return main.and(side(join, join.other(), otherTerms.orElseThrow()), join.site());
        }
        Optional<Reach> followed = Optional.empty();
        if (followsJoins && !main.isBlocked() && join.other().operator().rows().pace() == Rows.Pace.TIMED) {
            followed = otherTerms
                    .map(own -> side(join, join.other(), own))
                    .filter(other -> isWorthFollowing(join, other))
                    .or(() -> triggers(join, main));
        }
        return main.and(followed.orElseGet(() -> Reach.lookup(join.other().operator(), join.site())), join.site());
    }

    private Reach side(Join join, JoinSide side, List<Term> terms) {
        return through(side.operator(), Term.columns(terms.size()), terms, join.site());
    }

    /** A small table with only an event time, such as the day that a shop opened, is better called a lookup. */
    private boolean isWorthFollowing(Join join, Reach other) {
        if (other.isBlocked() || other.driving().isEmpty()) {
            return false;
        }
        return shape == Shape.RANGE
                || join.other().single().isEmpty()
                || join.other().operator().rows().grouped()
                || other.needs().stream()
                        .noneMatch(need -> need.reason() == Reason.ROWS_NEVER_CHANGE && need.doubt() > 0);
    }

    /** Reads the other side whole, and counts a main row as recent when a row that it is joined to is. */
    private Optional<Reach> triggers(Join join, Reach main) {
        if (shape == Shape.RANGE || join.other().equated().isEmpty()) {
            return Optional.empty();
        }
        if (entities == null) {
            entities = shape == Shape.ENTITIES ? this : new Slicer(Shape.ENTITIES, true, cutter, anywhere);
        }
        Reach other = entities.side(join, join.other(), join.other().equated());
        List<Cut> sources =
                other.cuts().stream().filter(cut -> cut.watermark() != null).toList();
        if (!isWorthFollowing(join, other)
                || sources.isEmpty()
                || join.main()
                        .operator()
                        .rows()
                        .scans()
                        .intersects(join.other().operator().rows().scans())) {
            return Optional.empty();
        }
        Set<Scan> driving = main.driving().stream().map(Cut::scan).collect(Collectors.toSet());
        return JoinTerms.locate(join.main().operator(), join.main().equated())
                .filter(located -> located.stream().allMatch(cut -> driving.contains(cut.scan())))
                .map(located -> Reach.followed(
                        join.other().operator(),
                        located.stream()
                                .map(cut -> new Trigger(cut.scan(), cut.terms(), sources))
                                .toList(),
                        other));
    }
}
