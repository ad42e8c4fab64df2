package dev.tidemark.model;

import java.util.Optional;
import org.immutables.value.Value;

/** A column of a relation. Lists of columns are in table order. */
@Value.Immutable
public interface ColumnInfo {
    /** The name with no quotes. */
    String name();

    /** The type as the warehouse or the manifest spells it; the dialect gives its {@link TypeFamily}. */
    Optional<String> dataType();

    /** Whether the name's letter case is exact, as it is for a name from the catalog. False by default. */
    @Value.Default
    default boolean quoted() {
        return false;
    }

    /** The name as an identifier. */
    default Identifier identifier() {
        return new Identifier(name(), quoted());
    }

    /** A column with an unquoted name. */
    static ColumnInfo of(String name, String dataType) {
        return builder().name(name).dataType(dataType).build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableColumnInfo.Builder {
        Builder() {}
    }
}
