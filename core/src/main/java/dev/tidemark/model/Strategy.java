package dev.tidemark.model;

import java.util.Arrays;
import java.util.Optional;

/** dbt's own incremental strategies. Which of them an adapter has, and how it runs them, is its dialect's to say. */
public enum Strategy {
    APPEND("append"),
    MERGE("merge"),
    DELETE_INSERT("delete+insert"),
    INSERT_OVERWRITE("insert_overwrite"),
    REPLACE_WHERE("replace_where"),
    MICROBATCH("microbatch");

    private final String dbtName;

    Strategy(String dbtName) {
        this.dbtName = dbtName;
    }

    /** The value of {@code incremental_strategy}. */
    public String dbtName() {
        return dbtName;
    }

    /** The strategy that dbt calls by this name; empty for a custom one. */
    public static Optional<Strategy> fromDbtName(String name) {
        return Arrays.stream(values())
                .filter(strategy -> strategy.dbtName.equals(name))
                .findFirst();
    }
}
