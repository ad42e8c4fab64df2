package dev.tidemark.report;

import java.time.Duration;
import java.time.Instant;
import org.immutables.value.Value;

/** A model's runs in the window, summed up. A GB is 2^30 bytes, and no figure is rounded. */
@Value.Immutable
public interface RunStats {
    /** Runs in the window; at least one. */
    int runCount();

    /** The start of the earliest run. */
    Instant firstSeen();

    /** The start of the latest run. */
    Instant lastSeen();

    /** GB scanned by all the runs. */
    double totalBytesScannedGb();

    /** Time taken by all the runs. */
    Duration totalExecutionTime();

    /** Runs in 30 days, at the window's rate. */
    double estimatedMonthlyRuns();

    /** GB scanned by an average run. */
    default double avgBytesScannedGb() {
        return totalBytesScannedGb() / runCount();
    }

    /** Time taken by an average run. */
    default Duration avgExecutionTime() {
        return totalExecutionTime().dividedBy(runCount());
    }

    /** GB scanned in 30 days, at the window's rate. */
    default double estimatedMonthlyBytesScannedGb() {
        return estimatedMonthlyRuns() * avgBytesScannedGb();
    }

    /** What ranks the models: average GB times runs. */
    default double score() {
        return totalBytesScannedGb();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableRunStats.Builder {
        Builder() {}
    }
}
