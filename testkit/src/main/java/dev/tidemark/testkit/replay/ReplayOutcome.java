package dev.tidemark.testkit.replay;

/** What a replay showed. Only {@link #MATCHES} is a pass, whatever later releases add. */
public enum ReplayOutcome {
    /** Rows reached the model, and after every run its table equalled a rebuild. */
    MATCHES,
    /** A run failed as it would in the warehouse, or left the table different from a rebuild. */
    DIFFERS,
    /** Nothing was shown: no rows reached the model, or the engine could not run it. This is never a pass. */
    INCONCLUSIVE
}
