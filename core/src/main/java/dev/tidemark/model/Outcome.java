package dev.tidemark.model;

/**
 * What became of a statement. Each falls in the first outcome that fits, in this order. Later releases may add
 * outcomes.
 */
public enum Outcome {
    /** Its id was seen before. */
    DUPLICATE,
    /** It started outside the window. */
    OUTSIDE_WINDOW,
    /** It failed, was cancelled, or had not finished. */
    FAILED,
    /** It built a model of the project. */
    BUILD,
    /** It built a model of the project into another database, schema or alias. */
    OTHER_ENVIRONMENT,
    /** It wrote to a relation of the project. */
    DML,
    /** dbt sent it around the builds: hooks, grants, tests, metadata. */
    OVERHEAD,
    /** dbt sent it for a node that this manifest lacks. */
    OTHER_PROJECT,
    /** It is a SELECT that reads a model of the project. */
    READ,
    /** Its text is blank or redacted, and its tags name no build. */
    NO_TEXT,
    /** None of the above. */
    UNRELATED
}
