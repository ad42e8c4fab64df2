package dev.tidemark.report;

import static dev.tidemark.report.SampleReports.model;
import static dev.tidemark.report.SampleReports.report;
import static dev.tidemark.report.SampleReports.runs;
import static dev.tidemark.report.SampleReports.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.format.Wording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest {
    @Test
    void aCandidateIsNewWhetherItsRowIsNewOrItCrossedAThreshold() {
        Changes changes = Changes.between(
                report(table("crossed", 1).isCandidate(false).build()),
                report(
                        table("crossed", 1, 1, 1).build(),
                        table("added", 9).build(),
                        table("small", 1).isCandidate(false).build()));

        assertThat(changes.newCandidates()).extracting(ModelChange::selector).containsExactly("added", "crossed");
        assertThat(changes.growingCandidates()).isEmpty();
    }

    @Test
    void aCandidateIsGoneWhetherConvertedOrRemoved() {
        Changes changes = Changes.between(
                report(table("converted", 5).build(), table("removed", 3).build()),
                report(model("converted", "incremental", runs("converted", "I", 1))
                        .build()));

        assertThat(changes.goneCandidates())
                .extracting(Wording::change)
                .containsExactly("now incremental; 5.0 GB to 1.0 GB a month", "was 3.0 GB a month; no runs now");
    }

    @ParameterizedTest
    @CsvSource({
        "100, 100, false",
        "109, 109, false",
        "110, 110, true",
        "130, 100, true",
        "90, 110, true",
        "50, 50, false"
    })
    void growingIsATenthMoreInAMonthOrInTheLatestRun(double first, double latest, boolean growing) {
        Changes changes = Changes.between(
                report(table("orders", 100, 100).build()),
                report(table("orders", first, latest).build()));

        assertThat(changes.growingCandidates()).hasSize(growing ? 1 : 0);
        assertThat(changes.isEmpty()).isEqualTo(!growing);
    }
}
