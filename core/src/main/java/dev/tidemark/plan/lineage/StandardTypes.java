package dev.tidemark.plan.lineage;

import dev.tidemark.model.TypeFamily;

/** The families of the type names that casts use on every warehouse. */
final class StandardTypes {
    private StandardTypes() {}

    static TypeFamily family(String type) {
        return switch (type) {
            case "date" -> TypeFamily.DATE;
            case "int", "integer", "bigint", "smallint", "long" -> TypeFamily.INTEGER;
            case "number", "numeric", "decimal" -> TypeFamily.DECIMAL;
            case "float", "double", "double precision", "real" -> TypeFamily.FLOAT;
            case "boolean", "bool" -> TypeFamily.BOOLEAN;
            case "string", "text", "varchar", "character varying" -> TypeFamily.TEXT;
            default -> TypeFamily.OTHER;
        };
    }
}
