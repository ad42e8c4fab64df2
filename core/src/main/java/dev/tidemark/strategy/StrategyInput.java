package dev.tidemark.strategy;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.model.DbtAdapter;
import dev.tidemark.model.DmlStats;
import dev.tidemark.model.ReadStats;
import dev.tidemark.model.TableProbe;
import dev.tidemark.model.UniqueKey;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.immutables.value.Value;

/** All that the choice of a strategy looks at. */
@Value.Immutable
public interface StrategyInput {
    /** The model, for its columns, layout and NOT NULL tests. */
    DbtNode model();

    /** Its warehouse's SQL. */
    Dialect dialect();

    /** The adapter that builds it. */
    DbtAdapter adapter();

    /** DML on the model's table and on its inputs, summed. None by default. */
    @Value.Default
    default DmlStats dml() {
        return DmlStats.none();
    }

    /** The tables among those from which rows were deleted. */
    List<String> tablesWithDeletes();

    /** Its possible keys, best first. */
    List<UniqueKey> keys();

    /** How its readers filter it. No reads by default. */
    @Value.Default
    default ReadStats reads() {
        return ReadStats.none();
    }

    /** The {@code loaded_at_field}s of its sources, in lower case. */
    Set<String> loadedAtFields();

    /** What was measured in its data. Nothing by default. */
    @Value.Default
    default TableProbe probe() {
        return TableProbe.builder().build();
    }

    /** Days of overlap, in place of the measured ones or the strategy's default. */
    OptionalInt lateDays();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableStrategyInput.Builder {
        Builder() {}
    }
}
