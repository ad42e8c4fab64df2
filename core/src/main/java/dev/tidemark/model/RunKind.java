package dev.tidemark.model;

/** What one execution of a model did to its table. */
public enum RunKind {
    /** Built it from nothing: any run of a table or view, a first build, or a full refresh. */
    REBUILD,
    /** Wrote into the existing table. */
    INCREMENTAL
}
