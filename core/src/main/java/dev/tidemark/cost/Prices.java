package dev.tidemark.cost;

import dev.tidemark.error.InvalidInputException;
import java.util.List;
import java.util.OptionalDouble;
import org.immutables.value.Value;

/**
 * What the user pays. Of those given, the first in this order that the runs have a quantity for is used, and any of
 * them comes before the warehouse's list price.
 */
@Value.Immutable
public interface Prices {
    /** The price of one of the warehouse's compute units, such as a credit or a DBU. */
    OptionalDouble perComputeUnit();

    /** The price of an hour of a statement's execution time. */
    OptionalDouble perHour();

    /** The price of a TB (2^40 bytes) scanned. */
    OptionalDouble perTb();

    /** The currency of these prices, which is only ever a label. {@code USD} by default. */
    @Value.Default
    default String currency() {
        return "USD";
    }

    /** Rejects a price that is negative or no number. */
    @Value.Check
    default void check() {
        for (OptionalDouble price : List.of(perComputeUnit(), perHour(), perTb())) {
            if (price.isPresent() && !(Double.isFinite(price.getAsDouble()) && price.getAsDouble() >= 0)) {
                throw new InvalidInputException("A price must be zero or more, not " + price.getAsDouble() + ".");
            }
        }
        if (currency().isBlank()) {
            throw new InvalidInputException("The currency cannot be blank. Give a code such as USD.");
        }
    }

    /** No price given. */
    static Prices none() {
        return builder().build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutablePrices.Builder {
        Builder() {}
    }
}
