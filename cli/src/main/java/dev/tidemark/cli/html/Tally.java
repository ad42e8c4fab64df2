package dev.tidemark.cli.html;

import dev.tidemark.format.Amounts;

/** A count with a bar for its share of the whole. */
record Tally(String label, String count, String percent) {
    static Tally of(String label, long count, long whole) {
        return new Tally(label, Amounts.count(count), Page.cssPercent((double) count / whole));
    }
}
