package dev.tidemark.dbt;

/** Where a node's list of columns comes from. */
public enum ColumnOrigin {
    /** The catalog or the warehouse: complete, typed and in order. */
    CATALOG,
    /** The project's YAML, which may leave out columns and types. */
    MANIFEST
}
