package dev.tidemark.spi;

/** Which comes first in a date that ends with its year. */
public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST
}
