package dev.tidemark.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A value in a file that Tidemark wrote, read strictly: one of the wrong kind is damage, and is never taken for zero.
 * Each method throws {@link IllegalArgumentException} for damage, with a message that names the field.
 */
public record Stored(String name, JsonNode node) {
    private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE);

    public Stored get(String field) {
        require(node.isObject(), "an object");
        return new Stored(field, node.path(field));
    }

    public Stored get(int index) {
        require(node.isArray(), "a list");
        return new Stored(name, node.path(index));
    }

    /** Absent for null, and for a field that an earlier release did not write. */
    public <T> Optional<T> optional(Function<Stored, T> read) {
        return node.isNull() || node.isMissingNode() ? Optional.empty() : Optional.of(read.apply(this));
    }

    public <T> List<T> list(Function<Stored, T> read) {
        require(node.isArray(), "a list");
        return IntStream.range(0, node.size()).mapToObj(this::get).map(read).toList();
    }

    /** Gives each field of an object, under its name. */
    public void forEach(BiConsumer<String, Stored> read) {
        require(node.isObject(), "an object");
        node.fieldNames().forEachRemaining(field -> read.accept(field, get(field)));
    }

    public String text() {
        require(node.isTextual(), "text");
        return node.textValue();
    }

    public boolean flag() {
        require(node.isBoolean(), "true or false");
        return node.booleanValue();
    }

    public long count() {
        require(node.isIntegralNumber() && node.canConvertToLong(), "a whole number");
        return node.longValue();
    }

    public int smallCount() {
        require(node.isInt(), "a whole number");
        return node.intValue();
    }

    public double number() {
        require(node.isNumber() && Double.isFinite(node.doubleValue()), "a number");
        return node.doubleValue();
    }

    public Instant instant() {
        return parsed(Instant::parse, "an ISO time");
    }

    public LocalDate date() {
        return parsed(LocalDate::parse, "an ISO date");
    }

    public Duration duration() {
        Duration time = parsed(Duration::parse, "an ISO duration");
        require(!time.isNegative() && time.compareTo(LONGEST) <= 0, "a likely duration");
        return time;
    }

    public <E extends Enum<E>> E constant(Class<E> type) {
        return parsed(text -> Enum.valueOf(type, text), "a value that this release knows");
    }

    public Optional<String> optionalText() {
        return optional(Stored::text);
    }

    public OptionalDouble optionalNumber() {
        return optional(Stored::number).map(OptionalDouble::of).orElse(OptionalDouble.empty());
    }

    public OptionalLong optionalCount() {
        return optional(Stored::count).map(OptionalLong::of).orElse(OptionalLong.empty());
    }

    public OptionalInt optionalSmallCount() {
        return optional(Stored::smallCount).map(OptionalInt::of).orElse(OptionalInt.empty());
    }

    private <T> T parsed(Function<String, T> parse, String expected) {
        String text = text();
        try {
            return parse.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(name + " is not " + expected, e);
        }
    }

    private void require(boolean holds, String expected) {
        if (!holds) {
            throw new IllegalArgumentException(name + (node.isMissingNode() ? " is missing" : " is not " + expected));
        }
    }
}
