package dev.tidemark.spi;

/** Which comes first in a date that ends with its year. */
public enum DateOrder {
    /** 01/02/2026 is 1 February. */
    DAY_FIRST,
    /** 01/02/2026 is 2 January. */
    MONTH_FIRST
}
