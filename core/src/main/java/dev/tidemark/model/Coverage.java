package dev.tidemark.model;

import java.util.Map;
import org.immutables.value.Value;

/** Where every statement that was read ended up. */
@Value.Immutable
public interface Coverage {
    /** Statements for each outcome. A missing outcome counts as zero. */
    Map<Outcome, Long> byOutcome();

    /** Build statements for each way of attribution. A missing way counts as zero. */
    Map<AttributedBy, Long> buildsBy();

    /** All statements read: the sum over the outcomes. */
    default long statements() {
        return byOutcome().values().stream().mapToLong(Long::longValue).sum();
    }

    /** Statements with this outcome. */
    default long count(Outcome outcome) {
        return byOutcome().getOrDefault(outcome, 0L);
    }

    /** Build statements attributed in this way. */
    default long builds(AttributedBy way) {
        return buildsBy().getOrDefault(way, 0L);
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableCoverage.Builder {
        Builder() {}
    }
}
