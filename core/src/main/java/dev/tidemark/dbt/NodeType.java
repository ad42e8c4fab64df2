package dev.tidemark.dbt;

/** The kinds of dbt node that stand for a relation. */
public enum NodeType {
    MODEL,
    SOURCE,
    SEED,
    SNAPSHOT
}
