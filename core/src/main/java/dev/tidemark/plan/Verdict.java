package dev.tidemark.plan;

/** Whether a converted model would equal its rebuild after every run. */
public enum Verdict {
    /** Yes, under the base assumptions alone. */
    SAFE,
    /** Yes, under further assumptions, which the plan names. */
    CONDITIONAL,
    /** No: old rows change in ways that no watermark finds, or there is no watermark. */
    KEEP_TABLE,
    /** The model could not be understood. */
    UNKNOWN
}
