package dev.tidemark.sql.parse;

import dev.tidemark.sql.tree.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The units of date and time, under all their spellings. */
final class DateParts {
    private static final Map<String, String> CANONICAL = spellings("""
        year y yy yyy yyyy yr years yrs
        quarter q qtr qtrs quarters
        month mm mon mons months
        week w wk ww weeks weekofyear woy wy
        day d dd days dayofmonth
        hour h hh hr hours hrs
        minute m mi min minutes mins
        second s sec seconds secs
        millisecond ms msec milliseconds
        microsecond us usec microseconds
        nanosecond ns nsec nanosec nsecond nanoseconds nanosecs nseconds
        dayofweek weekday dow dw
        dayofweekiso weekday_iso dow_iso dw_iso dayofweek_iso isodow
        dayofyear yearday doy dy
        weekiso week_iso weekofyeariso weekofyear_iso
        yearofweek
        yearofweekiso isoyear
        epoch_second epoch epoch_seconds
        epoch_millisecond epoch_milliseconds
        epoch_microsecond epoch_microseconds
        epoch_nanosecond epoch_nanoseconds
        timezone_hour tzh
        timezone_minute tzm\
        """);
    private static final Set<String> INTERVAL_UNITS = Keywords.words("""
        year years month months week weeks day days hour hours minute minutes second seconds millisecond
        milliseconds microsecond microseconds\
        """);

    private DateParts() {}

    private static Map<String, String> spellings(String table) {
        Map<String, String> canonical = new HashMap<>();
        table.lines()
                .map(line -> List.of(line.split(" ", -1)))
                .forEach(names -> names.forEach(name -> canonical.put(name, names.get(0))));
        return Map.copyOf(canonical);
    }

    static Optional<String> canonical(String spelling) {
        return Optional.ofNullable(CANONICAL.get(spelling.toLowerCase(Locale.ROOT)));
    }

    static boolean isIntervalUnit(String word) {
        return INTERVAL_UNITS.contains(word);
    }

    /** The arguments, with a bare unit such as the first of {@code dateadd(day, 1, d)} turned from a column to a keyword. */
    static List<Expr> markUnits(String function, List<Expr> arguments, boolean backticks) {
        int position = switch (function) {
            case "dateadd",
                    "date_add",
                    "datediff",
                    "date_diff",
                    "timeadd",
                    "timediff",
                    "timestampadd",
                    "timestampdiff" -> arguments.size() == 3 ? 0 : -1;
            case "extract" -> 0;
            // Spark reads a bare word here as a column.
            case "date_trunc", "date_part" -> backticks ? -1 : 0;
            case "last_day" -> arguments.size() == 2 ? 1 : -1;
            default -> -1;
        };
        if (position < 0
                || !(arguments.get(position) instanceof Expr.Column column)
                || column.parts().size() > 1
                || canonical(column.name().text()).isEmpty()) {
            return arguments;
        }
        List<Expr> marked = new ArrayList<>(arguments);
        marked.set(
                position,
                new Expr.Literal(
                        column.span(),
                        Expr.LiteralKind.KEYWORD,
                        column.name().text().toLowerCase(Locale.ROOT)));
        return List.copyOf(marked);
    }
}
