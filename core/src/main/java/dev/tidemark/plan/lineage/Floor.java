package dev.tidemark.plan.lineage;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A term that is a time column rounded down, or that column itself.
 *
 * @param shift the conversion of time zone that comes before the rounding, or none
 */
public record Floor(int column, Bucket bucket, String shift) {
    private static final Set<String> TO_DATE = Set.of("cast date", "to_date", "date");
    private static final Set<String> ZONE_SHIFTS = Set.of("convert_timezone", "from_utc_timestamp", "to_utc_timestamp");

    /** The term as a floor, if it is one. */
    public static Optional<Floor> of(Term term) {
        if (term.isColumn()) {
            return Optional.of(new Floor(term.column(), Bucket.NONE, ""));
        }
        if (term.kind() != Term.Kind.CALL || term.arguments().isEmpty()) {
            return Optional.empty();
        }
        List<Term> arguments = term.arguments();
        if (arguments.size() == 1 && TO_DATE.contains(term.name())) {
            return rounded(arguments.get(0), Optional.of(Bucket.DAY));
        }
        if (arguments.size() == 1 && TermTypes.makesTimestamp(term.name())) {
            return of(arguments.get(0));
        }
        if (arguments.size() == 2 && term.is("date_trunc")) {
            return rounded(arguments.get(1), unit(arguments.get(0)));
        }
        if (arguments.size() == 2 && term.is("trunc")) {
            return rounded(arguments.get(0), unit(arguments.get(1)));
        }
        return ZONE_SHIFTS.contains(term.name()) ? shifted(term) : Optional.empty();
    }

    /** The term as a floor that compares with its column directly, in the same time zone. */
    public static Optional<Floor> unshifted(Term term) {
        return of(term).filter(floor -> floor.shift.isEmpty());
    }

    private static Optional<Floor> shifted(Term term) {
        List<Term> times = term.arguments().stream()
                .filter(argument -> !argument.isConstant())
                .toList();
        if (times.size() != 1) {
            return Optional.empty();
        }
        String shift =
                term.name() + term.arguments().stream().filter(Term::isConstant).toList();
        return of(times.get(0))
                .filter(floor -> floor.bucket == Bucket.NONE)
                .map(floor -> new Floor(floor.column, Bucket.NONE, floor.shift + shift));
    }

    private static Optional<Bucket> unit(Term term) {
        return term.kind() == Term.Kind.LITERAL ? Bucket.named(term.name().replace("'", "")) : Optional.empty();
    }

    private static Optional<Floor> rounded(Term time, Optional<Bucket> bucket) {
        return of(time).flatMap(floor ->
                bucket.flatMap(floor.bucket::and).map(both -> new Floor(floor.column, both, floor.shift)));
    }
}
