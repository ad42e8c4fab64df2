package dev.tidemark.testkit.replay.sql;

import dev.tidemark.dialect.SyntaxFeature;
import java.util.Set;

/** The two traditions of SQL, which give different meanings to some functions of the same name. */
enum Family {
    /** Oracle's conventions: {@code YYYY-MM-DD} formats, NULL sorted as the largest value. */
    CLASSIC("nulls_last_on_asc_first_on_desc"),
    /** Hive's conventions: Java's date patterns, NULL sorted as the smallest value. */
    HIVE("nulls_first_on_asc_last_on_desc");

    private final String nullOrder;

    Family(String nullOrder) {
        this.nullOrder = nullOrder;
    }

    /** Backticks came from Hive, along with its functions. */
    static Family of(Set<SyntaxFeature> syntax) {
        return syntax.contains(SyntaxFeature.BACKTICK_IDENTIFIERS) ? HIVE : CLASSIC;
    }

    /** The value of DuckDB's {@code default_null_order}. */
    String nullOrder() {
        return nullOrder;
    }
}
