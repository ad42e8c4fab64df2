package dev.tidemark.cost;

import dev.tidemark.model.ModelRun;
import java.util.Optional;
import org.immutables.value.Value;

/** What the {@linkplain ModelRun#computeUnits() compute units} and prices in a history mean. */
@Value.Immutable
public interface Metering {
    /** The warehouse's unit, in the plural, such as {@code credits}. */
    String unit();

    /** How a statement's units were worked out, as a phrase that can follow "from". */
    String method();

    /** The currency of {@link ModelRun#cost()}, where the warehouse publishes prices. */
    Optional<String> currency();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableMetering.Builder {
        Builder() {}
    }
}
