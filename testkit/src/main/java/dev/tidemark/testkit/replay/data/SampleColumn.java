package dev.tidemark.testkit.replay.data;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.internal.Cells;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.testkit.replay.sql.DuckDbTranslator;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns one column of a sample into values of its type. Where people write a type in two ways, the whole column is read
 * in one of them. No message shows a value, since these are the rows of a user's own tables.
 */
final class SampleColumn {
    private static final Pattern DECIMAL_TYPE = Pattern.compile("decimal\\((\\d\\d?) , (\\d\\d?)\\)");
    private static final int LONG_DIGITS = 19;

    private final Sample sample;
    private final int position;
    private final ColumnInfo column;
    private final Dialect dialect;

    /** A cell's value, or nothing if it cannot be read in this way. */
    private interface Reading extends Function<String, Optional<?>> {}

    SampleColumn(Sample sample, int position, ColumnInfo column, Dialect dialect) {
        this.sample = sample;
        this.position = position;
        this.column = column;
        this.dialect = dialect;
    }

    List<@Nullable Object> values() {
        return switch (dialect.typeFamily(column)) {
            case BOOLEAN -> whole(read(Spellings::flag), "true or false");
            case DATE -> times(Spellings.Time::date, "a date like 2026-01-02");
            case TIMESTAMP -> times(Spellings.Time::utc, "a time like 2026-01-02 03:04:05");
            case INTEGER, DECIMAL, FLOAT -> numbers();
            case TEXT, OTHER, UNKNOWN -> {
                List<@Nullable Object> texts = new ArrayList<>();
                sample.rows().forEach(row -> texts.add(row.cells().get(position)));
                yield texts;
            }
        };
    }

    private List<@Nullable Object> times(Function<Spellings.Time, ?> value, String expected) {
        return either(
                read(cell -> Spellings.time(cell, Spellings.DAY_FIRST).map(value)),
                read(cell -> Spellings.time(cell, Spellings.MONTH_FIRST).map(value)),
                expected,
                "can be read with the day or the month first. Write it as " + expected);
    }

    private List<@Nullable Object> numbers() {
        String type =
                new DuckDbTranslator(dialect.syntax()).type(column.dataType().orElseThrow());
        Matcher size = DECIMAL_TYPE.matcher(type);
        Function<BigDecimal, Optional<?>> fit;
        if (type.equals("double")) {
            fit = number -> Optional.of(number.doubleValue());
        } else if (size.matches()) {
            fit = number -> fitted(number, Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2)));
        } else {
            fit = number -> fitted(number, LONG_DIGITS, 0)
                    .filter(whole -> whole.unscaledValue().bitLength() < Long.SIZE && !Spellings.isRounded(number))
                    .map(BigDecimal::longValue);
        }
        String expected = "a number that fits " + type.replace(" ", "") + ", with all its digits";
        List<@Nullable Object> withDots = read(cell -> {
            Optional<Double> special = type.equals("double") ? Spellings.nonFinite(cell) : Optional.empty();
            return special.isPresent() ? special : Spellings.number(cell, '.').flatMap(fit);
        });
        if (isWhole(withDots) && !sample.mayHaveDecimalCommas()) {
            return withDots;
        }
        return either(
                withDots,
                read(cell -> Spellings.number(cell, ',').flatMap(fit)),
                expected,
                "can be read with a decimal point or a decimal comma. Save the file with commas between its fields");
    }

    private static Optional<BigDecimal> fitted(BigDecimal number, int precision, int scale) {
        return Optional.of(number.setScale(scale, RoundingMode.HALF_UP)).filter(fit -> fit.precision() <= precision);
    }

    private List<@Nullable Object> either(
            List<@Nullable Object> one, List<@Nullable Object> other, String expected, String ambiguity) {
        if (isWhole(one) && isWhole(other)) {
            for (int row = 0; row < one.size(); row++) {
                if (!Objects.equals(one.get(row), other.get(row))) {
                    throw bad(row, ambiguity);
                }
            }
        }
        return whole(other.size() > one.size() ? other : one, expected);
    }

    /** The values up to the first cell that cannot be read. */
    private List<@Nullable Object> read(Reading reading) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Sample.Row row : sample.rows()) {
            String cell =
                    Objects.requireNonNullElse(row.cells().get(position), "").strip();
            Optional<?> value = cell.isEmpty() ? Optional.empty() : reading.apply(cell);
            if (value.isEmpty() && !Cells.isNull(cell) && !Cells.isNullWord(cell)) {
                break;
            }
            values.add(value.orElse(null));
        }
        return values;
    }

    private boolean isWhole(List<@Nullable Object> values) {
        return values.size() == sample.rows().size();
    }

    private List<@Nullable Object> whole(List<@Nullable Object> values, String expected) {
        if (!isWhole(values)) {
            throw bad(
                    values.size(), "is not " + expected + ". Correct it, or remove the row if it is a total or a note");
        }
        return values;
    }

    private InvalidInputException bad(int row, String problem) {
        return new InvalidInputException(
                sample.file() + ", " + sample.rows().get(row).place() + ": " + column.name() + " " + problem + ".");
    }
}
