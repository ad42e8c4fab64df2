package dev.tidemark.testkit.replay.sql;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The date functions that take a unit or a format, which a template cannot translate. */
final class DateFunctions {
    private static final Map<String, String> UNITS = pairs("""
        y:year yy:year yyyy:year yr:year q:quarter qtr:quarter mm:month mon:month w:week wk:week woy:week
        weekofyear:week weekiso:week d:day dd:day dayofmonth:day h:hour hh:hour hr:hour m:minute mi:minute min:minute
        s:second sec:second ms:millisecond us:microsecond dw:dow dayofweek:dow weekday:dow dayofweekiso:isodow
        dy:doy dayofyear:doy epoch_second:epoch yearofweek:isoyear yearofweekiso:isoyear\
        """);
    private static final Map<String, String> CLASSIC_FORMAT = pairs("""
        YYYY:%Y YY:%y MMMM:%B MON:%b MM:%m DD:%d DY:%a HH24:%H HH12:%I HH:%H MI:%M SS:%S FF3:%g FF6:%f FF:%f AM:%p
        PM:%p\
        """);
    private static final Map<String, String> HIVE_FORMAT = pairs("""
        yyyy:%Y yy:%y MMMM:%B MMM:%b MM:%m M:%-m dd:%d d:%-d EEEE:%A EEE:%a E:%a HH:%H hh:%I mm:%M ss:%S SSSSSS:%f
        SSS:%g a:%p\
        """);
    private static final Set<String> WHOLE_DAYS = Set.of("year", "quarter", "month", "week", "day");
    private static final Pattern TO_TIMESTAMP = Pattern.compile("(try_)?to_timestamp(_ntz|_ltz|_tz)?");
    private static final Pattern UNIT = Pattern.compile("['\"]?([A-Za-z_]+)['\"]?");

    private final Family family;

    DateFunctions(Family family) {
        this.family = family;
    }

    /** The call in DuckDB's terms, given its translated arguments; empty when it is not one of these. */
    Optional<String> apply(String name, List<String> arguments) {
        String call = (TO_TIMESTAMP.matcher(name).matches() ? name.replaceFirst("_[nl]?tz", "") : name) + "/"
                + arguments.size();
        String first = arguments.isEmpty() ? "" : arguments.get(0);
        String last = arguments.isEmpty() ? "" : arguments.get(arguments.size() - 1);
        return switch (call) {
            case "dateadd/3", "date_add/3", "timestampadd/3", "timeadd/3" ->
                unit(first)
                        .map(unit -> keepType(
                                unit,
                                last,
                                "(" + time(last) + ") + (" + arguments.get(1) + ") * interval '1 " + unit + "'"));
            case "datediff/3", "date_diff/3", "timestampdiff/3", "timediff/3" ->
                // Hive's tradition counts whole units, and the other counts the boundaries crossed.
                unit(first)
                        .map(unit -> (family == Family.HIVE ? "date_sub('" : "date_diff('") + unit + "', "
                                + time(arguments.get(1)) + ", " + time(last) + ")");
            case "date_trunc/2" -> unit(first).map(unit -> keepType(unit, last, truncated(unit, last)));
            case "trunc/2" ->
                unit(last)
                        .filter(unit -> last.startsWith("'"))
                        .map(unit -> family == Family.HIVE
                                ? "cast(" + truncated(unit, first) + " as date)"
                                : keepType(unit, first, truncated(unit, first)));
            case "date_part/2", "extract/2" -> unit(first).map(unit -> part(unit, last));
            case "last_day/2" ->
                unit(last)
                        .map(unit -> "cast(" + truncated(unit, first) + " + interval '1 " + unit
                                + "' - interval '1 day' as date)");
            case "time_slice/3" ->
                unit(last)
                        .map(unit ->
                                "time_bucket((" + arguments.get(1) + ") * interval '1 " + unit + "', " + first + ")");
            case "to_char/2", "to_varchar/2", "date_format/2" ->
                format(last).map(format -> "strftime(" + time(first) + ", " + format + ")");
            case "to_date/2", "try_to_date/2" -> parsed(name, first, last).map(time -> "cast(" + time + " as date)");
            case "to_timestamp/2", "try_to_timestamp/2" -> parsed(name, first, last);
            case "to_timestamp/1", "try_to_timestamp/1" -> Optional.of(timestampOrEpoch(first));
            default -> Optional.empty();
        };
    }

    private String part(String unit, String value) {
        String part = "date_part('" + unit + "', " + time(value) + ")";
        return unit.equals("dow") && family == Family.HIVE ? "(" + part + " + 1)" : part;
    }

    private static String truncated(String unit, String value) {
        return "date_trunc('" + unit + "', " + time(value) + ")";
    }

    /** DuckDB's arithmetic turns a date into a timestamp, as Hive's functions do and the others do not. */
    private String keepType(String unit, String value, String result) {
        boolean keeps = family == Family.CLASSIC && WHOLE_DAYS.contains(unit) && !value.startsWith("'");
        return keeps ? "cast_to_type(" + result + ", " + value + ")" : "(" + result + ")";
    }

    private static String time(String value) {
        return value.startsWith("'") ? "cast(" + value + " as timestamp)" : value;
    }

    private static String timestampOrEpoch(String value) {
        String text = "cast(" + value + " as varchar)";
        return "coalesce(try_cast(" + text + " as timestamp), make_timestamp(try_cast(" + text
                + " as bigint) * 1000000))";
    }

    private Optional<String> parsed(String name, String text, String pattern) {
        return format(pattern)
                .map(format -> (name.startsWith("try_") ? "try_" : "") + "strptime(cast(" + text + " as varchar), "
                        + format + ")");
    }

    private Optional<String> format(String literal) {
        if (!literal.startsWith("'")) {
            return Optional.empty();
        }
        Map<String, String> codes = family == Family.HIVE ? HIVE_FORMAT : CLASSIC_FORMAT;
        String pattern = family == Family.HIVE ? literal : literal.toUpperCase(Locale.ROOT);
        String anyCode = codes.keySet().stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .collect(Collectors.joining("|"));
        return Optional.of(
                Pattern.compile(anyCode).matcher(pattern).replaceAll(code -> codes.getOrDefault(code.group(), "")));
    }

    private static Optional<String> unit(String argument) {
        Matcher word = UNIT.matcher(argument);
        if (!word.matches()) {
            return Optional.empty();
        }
        String name = word.group(1).toLowerCase(Locale.ROOT);
        String singular = name.length() > 2 ? name.replaceFirst("s$", "") : name;
        return Optional.of(UNITS.getOrDefault(singular, singular));
    }

    private static Map<String, String> pairs(String table) {
        return Arrays.stream(table.split("\\s+"))
                .map(pair -> pair.split(":", 2))
                .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));
    }
}
