package dev.tidemark.strategy;

import dev.tidemark.model.Confidence;
import dev.tidemark.model.FilterColumn;
import dev.tidemark.model.Identifier;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Strategy;
import dev.tidemark.model.UniqueKey;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * A strategy, key and filter column that fit each other and the history. Whether they fit the model's SQL is for a plan
 * to say.
 */
@Value.Immutable
public interface Recommendation {
    /** The strategy to configure. */
    Strategy strategy();

    /** How strongly the evidence points to it. */
    Confidence confidence();

    /** What the decision matrix chose, before any guard. */
    Strategy matrixStrategy();

    /** The best key for the model's rows. */
    Optional<UniqueKey> key();

    /** The columns to configure as {@code unique_key}: the key, or else the columns of a group that is replaced whole. */
    List<Identifier> replaceBy();

    /** The column to filter on. */
    Optional<FilterColumn> filterColumn();

    /** How many days before the table's latest value each run starts to read. Zero for {@code append}. */
    int lateDays();

    /** The layout that the config must name; set only for {@code insert_overwrite}. */
    @Value.Default
    default Layout layout() {
        return Layout.none();
    }

    /** Why it departs from the decision matrix, as sentences. The wording may change. */
    List<String> notes();

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableRecommendation.Builder {
        Builder() {}
    }
}
