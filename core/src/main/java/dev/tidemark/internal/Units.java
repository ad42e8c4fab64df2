package dev.tidemark.internal;

/** The units of the report's figures. */
public final class Units {
    public static final double BYTES_PER_GB = 1L << 30;
    public static final double DAYS_PER_MONTH = 30;

    private Units() {}
}
