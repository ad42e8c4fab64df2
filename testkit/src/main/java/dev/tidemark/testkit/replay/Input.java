package dev.tidemark.testkit.replay;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Relation;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.immutables.value.Value;

/**
 * A table that a model reads and that a replay fills: a source, a seed or an upstream model. Its key, watermark and
 * other hints tell the stock scenarios how to make up its rows; a {@link Sandbox} needs only its name and columns.
 */
@Value.Immutable
public interface Input {
    /** The name that {@code ref} takes, or the second argument of {@code source}. */
    String name();

    /** The first argument of {@code source}. */
    Optional<String> sourceName();

    /** Its name in SQL. By default its schema is the source's name, or {@code analytics}. */
    @Value.Default
    default Relation relation() {
        return Relation.of(sourceName().orElse(Project.DEFAULT_SCHEMA), name());
    }

    /** Its columns, with the warehouse's type names. A column with no type holds text. */
    List<ColumnInfo> columns();

    /** Its {@code event_time}, by which a microbatch model reads it. */
    Optional<String> eventTime();

    /** The date, timestamp or integer column that moves when a row arrives or changes. A lookup table has none. */
    Optional<String> watermark();

    /** Columns that are unique together and never change. */
    List<String> key();

    /** Other columns that an update leaves alone. */
    Set<String> constantColumns();

    /** The values that made-up rows take in a column, by its name, in place of those found in the model's SQL. */
    Map<String, List<Object>> values();

    /** A CSV or Parquet file whose rows the stock scenarios load, in order of watermark, before any that they make up. */
    Optional<Path> file();

    /** Rejects an input with no columns, or with a hint about a column that it lacks. */
    @Value.Check
    default void check() {
        if (columns().isEmpty()) {
            throw new InvalidInputException("The input " + name() + " has no columns. Give it at least one.");
        }
        Stream.of(
                        key(),
                        constantColumns(),
                        values().keySet(),
                        watermark().stream().toList())
                .flatMap(Collection::stream)
                .filter(wanted ->
                        columns().stream().noneMatch(column -> column.name().equalsIgnoreCase(wanted)))
                .findFirst()
                .ifPresent(wanted -> {
                    throw new InvalidInputException(
                            "The input " + name() + " has no column '" + wanted + "'. Add it, or mend the name.");
                });
    }

    /** Starts the input that a model reads with {@code source(sourceName, name)}. */
    static Builder source(String sourceName, String name) {
        return builder().sourceName(sourceName).name(name);
    }

    /** Starts the input that a model reads with {@code ref(name)}. */
    static Builder ref(String name) {
        return builder().name(name);
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableInput.Builder {
        Builder() {}

        /** Adds a column with an unquoted name. */
        public Builder column(String name, String dataType) {
            return addColumns(ColumnInfo.of(name, dataType));
        }
    }
}
