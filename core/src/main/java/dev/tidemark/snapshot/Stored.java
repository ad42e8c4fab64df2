package dev.tidemark.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A value in a snapshot, read strictly: one of the wrong kind is damage, and is never taken for zero. */
record Stored(String name, JsonNode node) {
    Stored get(String field) {
        require(node.isObject(), "an object");
        return new Stored(field, node.path(field));
    }

    Stored get(int index) {
        require(node.isArray(), "a list");
        return new Stored(name, node.path(index));
    }

    /** Absent for null, and for a field that an earlier release did not write. */
    <T> Optional<T> optional(Function<Stored, T> read) {
        return node.isNull() || node.isMissingNode() ? Optional.empty() : Optional.of(read.apply(this));
    }

    <T> List<T> list(Function<Stored, T> read) {
        require(node.isArray(), "a list");
        return IntStream.range(0, node.size()).mapToObj(this::get).map(read).toList();
    }

    String text() {
        require(node.isTextual(), "text");
        return node.textValue();
    }

    boolean flag() {
        require(node.isBoolean(), "true or false");
        return node.booleanValue();
    }

    long count() {
        require(node.isIntegralNumber() && node.canConvertToLong(), "a whole number");
        return node.longValue();
    }

    int smallCount() {
        require(node.isInt(), "a whole number");
        return node.intValue();
    }

    double number() {
        require(node.isNumber() && Double.isFinite(node.doubleValue()), "a number");
        return node.doubleValue();
    }

    Instant instant() {
        return Instant.parse(text());
    }

    Duration duration() {
        return Duration.parse(text());
    }

    <E extends Enum<E>> E constant(Class<E> type) {
        return Enum.valueOf(type, text());
    }

    Optional<String> optionalText() {
        return optional(Stored::text);
    }

    OptionalDouble optionalNumber() {
        return optional(Stored::number).map(OptionalDouble::of).orElse(OptionalDouble.empty());
    }

    OptionalInt optionalSmallCount() {
        return optional(Stored::smallCount).map(OptionalInt::of).orElse(OptionalInt.empty());
    }

    private void require(boolean holds, String expected) {
        if (!holds) {
            throw new IllegalArgumentException(name + (node.isMissingNode() ? " is missing" : " is not " + expected));
        }
    }
}
