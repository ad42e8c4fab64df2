package dev.tidemark.plan.shape;

import dev.tidemark.plan.lineage.Bits;
import dev.tidemark.plan.lineage.Bucket;
import dev.tidemark.plan.lineage.Operator;
import dev.tidemark.plan.lineage.Scan;
import dev.tidemark.plan.safety.Need;
import dev.tidemark.plan.safety.Needs;
import dev.tidemark.plan.safety.Reason;
import dev.tidemark.plan.safety.Site;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Where the choice of a part of the result leads to, below some operator.
 *
 * @param cuts the scans to filter, the main one first
 * @param whole the numbers of the scans that must be read whole
 * @param bucket the period from whose start a time filter must read
 * @param steps the windows, groupings and joins on the way
 * @param repeats whether some rows are produced on every run
 */
public record Reach(
        List<Cut> cuts,
        List<Trigger> triggers,
        Needs needs,
        BitSet whole,
        Bucket bucket,
        List<Step> steps,
        boolean repeats) {
    static final Reach NOTHING =
            new Reach(List.of(), List.of(), Needs.NONE, new BitSet(), Bucket.NONE, List.of(), false);

    /** A part of the SQL that bears on the plan. */
    public record Step(Kind kind, Site site, BitSet scans) {
        /** What it is. */
        public enum Kind {
            WINDOW,
            GROUPING,
            LOOKUP
        }
    }

    static Reach needing(Needs needs) {
        return new Reach(List.of(), List.of(), needs, new BitSet(), Bucket.NONE, List.of(), false);
    }

    static Reach blocked(Reason reason, Site site) {
        return needing(Need.obstacle(reason, site).alone());
    }

    static Reach at(Cut cut, Needs needs) {
        return new Reach(List.of(cut), List.of(), needs, new BitSet(), Bucket.NONE, List.of(), false);
    }

    /** The operator is read whole, and does not change. */
    static Reach lookup(Operator operator, Site site) {
        BitSet scans = operator.rows().scans();
        return new Reach(
                List.of(),
                List.of(),
                operator.rows().frozen(),
                scans,
                Bucket.NONE,
                List.of(new Step(Step.Kind.LOOKUP, site, scans)),
                false);
    }

    /** The operator is read whole, and its changes are found. */
    static Reach followed(Operator operator, List<Trigger> triggers, Reach inside) {
        return new Reach(
                List.of(),
                concat(triggers, inside.triggers),
                inside.needs,
                operator.rows().scans(),
                Bucket.NONE,
                List.of(),
                false);
    }

    boolean isBlocked() {
        return needs.isBlocked();
    }

    Reach repeating() {
        return new Reach(cuts, triggers, needs, whole, bucket, steps, true);
    }

    Reach past(Step.Kind kind, Site site) {
        return new Reach(
                cuts,
                triggers,
                needs,
                whole,
                bucket,
                concat(steps, List.of(new Step(kind, site, new BitSet()))),
                repeats);
    }

    Reach from(Bucket start, Site site) {
        return start == Bucket.NONE
                ? this
                : and(new Reach(List.of(), List.of(), Needs.NONE, new BitSet(), start, List.of(), false), site);
    }

    Reach and(Reach other, Site site) {
        Optional<Bucket> both = bucket.and(other.bucket);
        Needs all = needs.and(other.needs);
        return new Reach(
                concat(cuts, other.cuts),
                concat(triggers, other.triggers),
                both.isPresent() ? all : all.and(Need.obstacle(Reason.NO_ENTITY, site)),
                Bits.union(whole, other.whole),
                both.orElse(bucket),
                concat(steps, other.steps),
                repeats || other.repeats);
    }

    /** Every scan whose changes are found, with its watermark. */
    public List<Cut> driving() {
        Map<Scan, Cut> found = new LinkedHashMap<>();
        List<Cut> all = new ArrayList<>(cuts);
        triggers.forEach(trigger -> all.addAll(trigger.sources()));
        for (Cut cut : all) {
            if (cut.watermark() != null) {
                found.putIfAbsent(cut.scan(), cut);
            }
        }
        return List.copyOf(found.values());
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        Set<T> both = new LinkedHashSet<>(first);
        both.addAll(second);
        return List.copyOf(both);
    }
}
