package dev.tidemark.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.model.ModelRun;
import dev.tidemark.model.RunKind;
import dev.tidemark.model.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CostEstimatorTest {
    private static final Instant END = Instant.parse("2026-03-01T00:00:00Z");
    private static final Window WINDOW = Window.ofDaysBefore(END, 60);
    private static final Metering DBUS =
            Metering.builder().unit("DBUs").method("the bill").currency("EUR").build();

    /** Ten daily runs of half an hour and a quarter of a TB, so five of them in a month of the window. */
    private static List<ModelRun> tenRuns(BiConsumer<Integer, ModelRun.Builder> details) {
        return IntStream.range(0, 10)
                .mapToObj(day -> {
                    ModelRun.Builder run = ModelRun.builder()
                            .modelId("model.shop.orders")
                            .start(END.minus(Duration.ofDays(10 - day)))
                            .bytesScanned(1L << 38)
                            .executionTime(Duration.ofMinutes(30));
                    details.accept(day, run);
                    return run.build();
                })
                .toList();
    }

    private static List<ModelRun> writing(java.util.function.IntToLongFunction rows) {
        return tenRuns((day, run) -> run.rowsWritten(rows.applyAsLong(day)));
    }

    private static CostEstimator at(Prices.Builder prices) {
        return CostEstimator.of(WINDOW, prices.build()).withMetering(DBUS);
    }

    @Test
    void leavesEverythingEmptyWithNoBasis() {
        CostEstimate nothing = CostEstimate.builder().build();

        assertThat(at(Prices.builder()).costAndSaving(tenRuns((day, run) -> {}), 1))
                .isEqualTo(nothing);
        assertThat(at(Prices.builder().perComputeUnit(3)).cost(tenRuns((day, run) -> {})))
                .isEqualTo(nothing);
        assertThat(at(Prices.builder().perHour(3)).costAndSaving(List.of(), 1)).isEqualTo(nothing);
    }

    @Test
    void givesUnitsButNoMoneyWithoutAPrice() {
        CostEstimate estimate = at(Prices.builder()).cost(tenRuns((day, run) -> run.computeUnits(2)));

        assertThat(estimate.monthlyComputeUnits()).hasValue(10);
        assertThat(estimate.computeUnit()).contains("DBUs");
        assertThat(estimate.monthlyCost()).isEmpty();
        assertThat(estimate.currency()).isEmpty();
    }

    @Test
    void prefersTheUsersPricesInOrderAndThenTheListPrice() {
        List<ModelRun> runs = tenRuns((day, run) -> run.computeUnits(2).cost(1));

        assertThat(at(Prices.builder().perComputeUnit(3).perHour(8).perTb(4)).cost(runs))
                .satisfies(estimate -> assertThat(estimate.monthlyCost()).hasValue(30))
                .satisfies(estimate ->
                        assertThat(estimate.costMethod()).contains("Estimated as DBUs from the bill, at 3 USD each."));
        assertThat(at(Prices.builder().perHour(8).perTb(6)).cost(runs).monthlyCost())
                .hasValue(20);
        assertThat(at(Prices.builder().perTb(6)).cost(runs).monthlyCost()).hasValue(7.5);
        assertThat(at(Prices.builder()).cost(runs))
                .satisfies(estimate -> assertThat(estimate.monthlyCost()).hasValue(5))
                .satisfies(estimate -> assertThat(estimate.currency()).contains("EUR"));
    }

    @Test
    void scalesUpOverRunsThatAreNotBilledYet() {
        List<ModelRun> runs = tenRuns((day, run) -> run.cost(day < 8 ? OptionalDouble.of(1) : OptionalDouble.empty()));

        CostEstimate estimate = at(Prices.builder()).cost(runs);

        assertThat(estimate.monthlyCost()).hasValue(5);
        assertThat(estimate.costMethod().orElseThrow()).contains("8 of 10 runs");
    }

    @ParameterizedTest
    @CsvSource({"0, 0.99", "1, 0.98", "3, 0.96", "200, 0"})
    void savesTheUnchangedRowsLessTheLookback(int lateDays, double share) {
        // The rebuilds after the first write 100,000 rows on average, of which 1,000 are new.
        List<ModelRun> runs = writing(day -> 95_000 + 1_000L * day);

        CostEstimate estimate = at(Prices.builder().perHour(8)).costAndSaving(runs, lateDays);

        assertThat(estimate.savingShare().orElseThrow()).isCloseTo(share, within(1e-9));
        assertThat(estimate.monthlySaving().orElseThrow()).isCloseTo(20 * share, within(1e-9));
        assertThat(estimate.monthlySavingGb().orElseThrow()).isCloseTo(1280 * share, within(1e-9));
        assertThat(estimate.savingMethod().orElseThrow())
                .startsWith("Estimated")
                .contains("100,000 rows", "1,000 are new");
    }

    @Test
    void theOrderOfTheRunsDoesNotMatter() {
        List<ModelRun> runs = writing(day -> 95_000 + 1_000L * day);
        List<ModelRun> shuffled = new ArrayList<>(runs);
        Collections.shuffle(shuffled, new Random(1));

        assertThat(at(Prices.builder()).costAndSaving(shuffled, 1))
                .isEqualTo(at(Prices.builder()).costAndSaving(runs, 1));
    }

    @Test
    void seesNoBasisForASavingUnlessTheTableGrows() {
        List<ModelRun> growing = writing(day -> 1_000 + day);
        List<List<ModelRun>> cases = List.of(
                writing(day -> 1_000),
                writing(day -> 1_000 - day),
                writing(day -> 1_000 + (day % 2) * 50),
                growing.subList(0, 2),
                tenRuns((day, run) -> run.rowsWritten(1_000 + day).kind(RunKind.INCREMENTAL)),
                tenRuns((day, run) -> run.rowsWritten(1_000 + day).start(END.minusSeconds(600 - day))));

        assertThat(cases).allSatisfy(runs -> {
            CostEstimate estimate = at(Prices.builder().perHour(8)).costAndSaving(runs, 1);
            assertThat(estimate.monthlyCost()).isPresent();
            assertThat(estimate.savingShare()).isEmpty();
            assertThat(estimate.monthlySaving()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(doubles = {-1, Double.NaN, Double.POSITIVE_INFINITY})
    void rejectsAnImpossiblePrice(double price) {
        assertThatThrownBy(() -> Prices.builder().perComputeUnit(price).build())
                .isInstanceOf(InvalidInputException.class);
    }
}
