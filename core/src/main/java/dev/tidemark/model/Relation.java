package dev.tidemark.model;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The name of a table or view. {@code equals} compares the spelling, as for an {@link Identifier}.
 *
 * @param parts database, schema and name; the leading parts may be missing
 */
public record Relation(List<Identifier> parts) {
    /** Copies the parts, of which there must be at least one. */
    public Relation {
        parts = List.copyOf(parts);
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("A relation needs a name");
        }
    }

    /** A relation of unquoted parts, one an argument. A dot inside a part does not split it. */
    public static Relation of(String... parts) {
        return new Relation(Arrays.stream(parts).map(Identifier::plain).toList());
    }

    /** The last part. */
    public Identifier name() {
        return parts.get(parts.size() - 1);
    }

    /** The part before the name. */
    public Optional<Identifier> schema() {
        return fromEnd(2);
    }

    /** The part before the schema: a database on Snowflake, a catalog on Databricks. */
    public Optional<Identifier> database() {
        return fromEnd(3);
    }

    private Optional<Identifier> fromEnd(int distance) {
        return parts.size() < distance ? Optional.empty() : Optional.of(parts.get(parts.size() - distance));
    }

    /** The unquoted parts joined by dots: for people, not for SQL. */
    @Override
    public String toString() {
        return parts.stream().map(Identifier::text).collect(Collectors.joining("."));
    }
}
