package dev.tidemark.snowflake;

import dev.tidemark.cost.Metering;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** Credits from a warehouse's size, for a statement to which Snowflake has attributed none. */
final class SnowflakeCredits {
    private static final String BY_SIZE = "warehouse size × execution time";
    private static final double MILLIS_AN_HOUR = 3_600_000;
    private static final double SNOWPARK_FACTOR = 1.5;
    /** Each size costs twice the one before it, from one credit an hour. */
    private static final List<String> SIZES = List.of(
            "x-small",
            "small",
            "medium",
            "large",
            "x-large",
            "2x-large",
            "3x-large",
            "4x-large",
            "5x-large",
            "6x-large");

    private SnowflakeCredits() {}

    static Metering metering(boolean attributed) {
        return Metering.builder()
                .unit("credits")
                .method(attributed ? "Snowflake's attribution to queries, or else " + BY_SIZE : BY_SIZE)
                .build();
    }

    /** Empty when no warehouse ran the statement, or one of a size that has no hourly rate. */
    static OptionalDouble bySize(String size, String type, Duration executionTime) {
        int doublings = size.isEmpty() ? -1 : SIZES.indexOf(size.toLowerCase(Locale.ROOT));
        if (doublings < 0) {
            return OptionalDouble.empty();
        }
        double hourly = (1 << doublings) * (type.equalsIgnoreCase("SNOWPARK-OPTIMIZED") ? SNOWPARK_FACTOR : 1);
        return OptionalDouble.of(hourly * executionTime.toMillis() / MILLIS_AN_HOUR);
    }
}
