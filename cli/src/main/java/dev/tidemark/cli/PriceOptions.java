package dev.tidemark.cli;

import dev.tidemark.cost.Prices;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the user pays. */
final class PriceOptions {
    @Option(
            names = {"--price-per-credit", "--price-per-dbu"},
            paramLabel = "PRICE",
            description = "What one Snowflake credit or Databricks DBU costs you.")
    private @Nullable Double perUnit;

    @Option(names = "--price-per-hour", paramLabel = "PRICE", description = "What an hour of execution time costs you.")
    private @Nullable Double perHour;

    @Option(names = "--price-per-tb", paramLabel = "PRICE", description = "What a TB scanned costs you.")
    private @Nullable Double perTb;

    @Option(names = "--currency", paramLabel = "CODE", description = "The currency of your prices. Default: USD.")
    private @Nullable String currency;

    Prices prices() {
        Prices.Builder prices = Prices.builder();
        Optional.ofNullable(perUnit).ifPresent(prices::perComputeUnit);
        Optional.ofNullable(perHour).ifPresent(prices::perHour);
        Optional.ofNullable(perTb).ifPresent(prices::perTb);
        Optional.ofNullable(currency).ifPresent(prices::currency);
        return prices.build();
    }
}
