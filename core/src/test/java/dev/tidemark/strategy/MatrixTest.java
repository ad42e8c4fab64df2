package dev.tidemark.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Confidence;
import dev.tidemark.model.DmlStats;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Strategy;
import dev.tidemark.model.TypeFamily;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatrixTest {
    @ParameterizedTest
    @CsvSource({
        "9, 1, 0, 0, true, DATE, MERGE, HIGH",
        "9, 0, 5, 1, true, DATE, MERGE, HIGH",
        "9, 0, 1, 0, true, DATE, MERGE, MEDIUM",
        "1, 0, 0, 0, true, DATE, INSERT_OVERWRITE, LOW",
        "1, 0, 0, 0, true, UNKNOWN, INSERT_OVERWRITE, LOW",
        "1, 0, 0, 0, false, DATE, DELETE_INSERT, LOW",
        "1, 0, 0, 0, false, TIMESTAMP, DELETE_INSERT, LOW",
        "1, 0, 0, 0, false, INTEGER, APPEND, LOW",
        "1, 0, 0, 0, false, UNKNOWN, APPEND, LOW",
        "0, 0, 0, 0, true, DATE, MERGE, LOW"
    })
    void theFirstRowThatFitsDecides(
            long inserts,
            long updates,
            long deletes,
            long merges,
            boolean clustered,
            TypeFamily filter,
            Strategy strategy,
            Confidence confidence) {
        Layout layout = clustered ? Layout.builder().addClusterBy("d").build() : Layout.none();

        assertThat(Strategies.matrix(DmlStats.of(inserts, updates, deletes, merges), layout, filter))
                .isEqualTo(StrategyChoice.of(strategy, confidence));
    }
}
