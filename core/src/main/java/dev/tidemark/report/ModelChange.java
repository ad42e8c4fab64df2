package dev.tidemark.report;

import java.util.Optional;
import java.util.OptionalDouble;
import org.immutables.value.Value;

/** One model in an earlier report and in the current one. A figure is absent where that report has no run of it. */
@Value.Immutable
public interface ModelChange {
    /** The model's {@code unique_id}. */
    String dbtModel();

    /** What selects the model on dbt's command line. */
    String selector();

    /** Its materialization now; absent when the current report has no row for it. */
    Optional<String> materialized();

    /** GB scanned in a month, then. */
    OptionalDouble monthlyGbBefore();

    /** GB scanned in a month, now. */
    OptionalDouble monthlyGbNow();

    /** GB scanned by the latest run, then. */
    OptionalDouble latestRunGbBefore();

    /** GB scanned by the latest run, now. */
    OptionalDouble latestRunGbNow();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableModelChange.Builder {
        Builder() {}
    }
}
