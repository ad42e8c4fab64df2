package dev.tidemark.report;

import static dev.tidemark.report.SampleReports.runs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.ModelRun;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RealizedSavingTest {
    @Test
    void givesScanAndTimePerRunBeforeAndAfter() {
        List<ModelRun> runs = runs("events", "RRRII", 18, 20, 22, 1, 3);

        RealizedSaving saving = RealizedSaving.of(runs).orElseThrow();

        assertThat(saving.convertedAt()).isEqualTo(runs.get(3).start());
        assertThat(saving.runsBefore()).isEqualTo(3);
        assertThat(saving.runsAfter()).isEqualTo(2);
        assertThat(saving.gbPerRunBefore()).isEqualTo(20);
        assertThat(saving.gbPerRunAfter()).isEqualTo(2);
        assertThat(saving.timePerRunBefore()).hasSeconds(200);
        assertThat(saving.timePerRunAfter()).hasSeconds(20);
        assertThat(saving.scanSavedShare()).hasValue(0.9);
    }

    @Test
    void fullRefreshesEatIntoTheSaving() {
        RealizedSaving saving = RealizedSaving.of(runs("events", "RRRIRI", 10, 10, 10, 1, 10, 1))
                .orElseThrow();

        assertThat(saving.fullRefreshesAfter()).isEqualTo(1);
        assertThat(saving.gbPerRunAfter()).isEqualTo(4);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource({
        "'', no runs",
        "RRRR, still a table",
        "IIII, always incremental",
        "RIII, a first build",
        "IRRRII, refreshed in the middle",
        "RRIRRIRRI, refreshed on a schedule",
        "RRIIRRR, converted back"
    })
    void otherHistoriesAreNoConversion(String kinds, String why) {
        assertThat(RealizedSaving.of(runs("events", kinds, new double[kinds.length()])))
                .as(why)
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, false", "75, false", "76, true", "100, true", "130, true"})
    void flagsAConversionThatSavedUnderAQuarter(double after, boolean little) {
        assertThat(RealizedSaving.of(runs("events", "RRI", 100, 100, after))
                        .orElseThrow()
                        .savedLittle())
                .isEqualTo(little);
    }

    @Test
    void timeDecidesWhereNothingWasScanned() {
        List<ModelRun> runs = runs("events", "RRI", 10, 10, 1).stream()
                .map(run -> ModelRun.builder().from(run).bytesScanned(0).build())
                .toList();

        RealizedSaving saving = RealizedSaving.of(runs).orElseThrow();

        assertThat(saving.scanSavedShare()).isEmpty();
        assertThat(saving.savedLittle()).isFalse();
    }
}
