package dev.tidemark.plan.lineage;

import dev.tidemark.model.TypeFamily;

/**
 * A column's type.
 *
 * @param name as the catalog or a cast spells it, or empty
 */
public record DataType(String name, TypeFamily family) {
    public static final DataType UNKNOWN = new DataType("", TypeFamily.UNKNOWN);
    static final DataType DATE = new DataType("date", TypeFamily.DATE);
    static final DataType TIMESTAMP = new DataType("timestamp", TypeFamily.TIMESTAMP);
    static final DataType INTEGER = new DataType("bigint", TypeFamily.INTEGER);
    static final DataType FLOAT = new DataType("double", TypeFamily.FLOAT);
    static final DataType BOOLEAN = new DataType("boolean", TypeFamily.BOOLEAN);
    static final DataType TEXT = new DataType("string", TypeFamily.TEXT);

    public boolean isKnown() {
        return family != TypeFamily.UNKNOWN;
    }
}
