package dev.tidemark.model;

/** How a build statement was tied to its model, strongest first. */
public enum AttributedBy {
    /** The {@code node_id} in dbt's query comment. */
    COMMENT,
    /** The relation that the statement builds. */
    RELATION,
    /** dbt's query tags, when the text is redacted. */
    TAG
}
