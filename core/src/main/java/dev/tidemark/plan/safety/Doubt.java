package dev.tidemark.plan.safety;

/** Weights by which one conversion of a model is preferred to another: the lightest wins. */
public final class Doubt {
    /** A base assumption. */
    public static final int NONE = 0;

    /** Usually true, such as a column that never changes. */
    public static final int SLIGHT = 10;

    /** Often true, such as a key called {@code id}. */
    public static final int SOME = 20;

    /** Often false, such as a joined table that never changes. */
    public static final int MUCH = 30;

    /** A last resort, such as a key that may well be a foreign key. */
    public static final int GRAVE = 45;

    /** The columns or the history speak against it. */
    public static final int CONTRADICTED = 60;

    private Doubt() {}
}
