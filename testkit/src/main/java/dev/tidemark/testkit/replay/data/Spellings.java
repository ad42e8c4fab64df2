package dev.tidemark.testkit.replay.data;

import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads single values as warehouses and spreadsheets write them. Each method gives nothing for any other text. */
final class Spellings {
    static final List<DateTimeFormatter> DAY_FIRST = timeFormats("d/M/uuuu", "d/M/uu", "d-M-uuuu");
    static final List<DateTimeFormatter> MONTH_FIRST = timeFormats("M/d/uuuu", "M/d/uu", "M-d-uuuu");

    private static final int LONGEST = 400;
    private static final int LAST_YEAR = 9999;
    private static final Pattern WITH_POINT = number("[,'\u2019 \u00A0\u202F]", "\\.");
    private static final Pattern WITH_COMMA = number("[.'\u2019 \u00A0\u202F]", ",");
    private static final Pattern SERIAL_DAY = Pattern.compile("[1-7]\\d{4}([.,]\\d{1,20})?");
    private static final Pattern EPOCH = Pattern.compile("\\d{10}(\\d{3}){0,3}");
    private static final LocalDateTime SPREADSHEET_DAY_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);

    /** A time as it was written. One with no offset is in UTC. */
    record Time(LocalDateTime local, ZoneOffset offset) {
        LocalDate date() {
            return local.toLocalDate();
        }

        /** In microseconds, as the engine keeps it. */
        LocalDateTime utc() {
            return local.minusSeconds(offset.getTotalSeconds()).truncatedTo(ChronoUnit.MICROS);
        }
    }

    private Spellings() {}

    static Optional<Boolean> flag(String cell) {
        return switch (cell.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> Optional.of(true);
            case "false", "f", "no", "n", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    static Optional<BigDecimal> number(String cell, char decimalMark) {
        if (cell.length() > LONGEST
                || !(decimalMark == '.' ? WITH_POINT : WITH_COMMA).matcher(cell).matches()) {
            return Optional.empty();
        }
        return Optional.of(new BigDecimal(
                cell.replaceAll("[^-+eE\\d" + decimalMark + "]", "").replace(',', '.')));
    }

    /** The values of a floating-point type that are no finite number. */
    static Optional<Double> nonFinite(String cell) {
        return switch (cell.toLowerCase(Locale.ROOT)) {
            case "nan" -> Optional.of(Double.NaN);
            case "inf", "infinity" -> Optional.of(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> Optional.of(Double.NEGATIVE_INFINITY);
            default -> Optional.empty();
        };
    }

    /** Whether this is what a spreadsheet leaves of a number of twelve digits or more, such as 1.23457E+17. */
    static boolean isRounded(BigDecimal number) {
        return number.scale() < 0 && number.precision() - number.scale() >= 12;
    }

    static Optional<Time> time(String cell, List<DateTimeFormatter> formats) {
        if (EPOCH.matcher(cell).matches()) {
            int nanos = Integer.parseInt((cell + "000000000").substring(10, 19));
            return inUtc(LocalDateTime.ofEpochSecond(Long.parseLong(cell.substring(0, 10)), nanos, ZoneOffset.UTC));
        }
        if (SERIAL_DAY.matcher(cell).matches()) {
            double days = Double.parseDouble(cell.replace(',', '.'));
            return inUtc(SPREADSHEET_DAY_ZERO.plus(Duration.ofMillis(Math.round(days * 86_400_000))));
        }
        for (DateTimeFormatter format : formats) {
            ParsePosition reached = new ParsePosition(0);
            if (format.toFormat().parseObject(cell, reached) instanceof TemporalAccessor parsed
                    && reached.getIndex() == cell.length()
                    && Math.abs(parsed.get(ChronoField.YEAR)) <= LAST_YEAR) {
                LocalTime time =
                        Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
                return Optional.of(new Time(
                        LocalDate.from(parsed).atTime(time),
                        Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC)));
            }
        }
        return Optional.empty();
    }

    private static Optional<Time> inUtc(LocalDateTime time) {
        return Optional.of(new Time(time, ZoneOffset.UTC));
    }

    private static Pattern number(String groupMark, String decimalMark) {
        return Pattern.compile("[-+]?(([1-9]\\d{0,2}(" + groupMark + "\\d{3})+|\\d+)(" + decimalMark + "\\d*)?|"
                + decimalMark + "\\d+)([eE][-+]?\\d{1,3})?");
    }

    private static List<DateTimeFormatter> timeFormats(String... localDates) {
        return Stream.concat(
                        Stream.of("uuuu-M-d", "uuuu/M/d", "d.M.uuuu", "[EEE, ]d MMM uuuu", "d-MMM-uuuu", "MMM d, uuuu"),
                        Stream.of(localDates))
                .map(date -> new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(date + "[['T'][,][ ][h:mm[:ss] a][H:mm[:ss")
                        .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                        .appendPattern("]][ ][XXX][XX][X][ ]['UTC']['GMT']]")
                        .toFormatter(Locale.US)
                        .withResolverStyle(ResolverStyle.STRICT))
                .toList();
    }
}
