package dev.tidemark.plan;

/**
 * Whether a converted model would equal its rebuild after every run. Later releases may add verdicts: take one that you
 * do not know as a no.
 */
public enum Verdict {
    /**
     * Yes, while the {@linkplain Assumption#base() base assumptions} hold, such as that no row is deleted or very late.
     */
    SAFE,
    /** Yes, under further assumptions, which the plan names. */
    CONDITIONAL,
    /** No: old rows change in ways that no watermark finds, or there is no watermark. */
    KEEP_TABLE,
    /** The model was not understood, or its file cannot be edited. */
    UNKNOWN
}
