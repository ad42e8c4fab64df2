package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.assertions.TidemarkAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.testkit.replay.Comparison;
import dev.tidemark.testkit.replay.Input;
import dev.tidemark.testkit.replay.Replay;
import dev.tidemark.testkit.replay.ReplayModel;
import dev.tidemark.testkit.replay.ReplayResult;
import dev.tidemark.testkit.replay.Sandbox;
import dev.tidemark.testkit.replay.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReplayAssertionsTest {
    private static final Input PARCELS = Input.source("raw", "parcels")
            .column("id", "int")
            .column("updated_at", "timestamp")
            .addKey("id")
            .watermark("updated_at")
            .build();
    private static final ReplayModel NO_LOOKBACK = ReplayModel.of("loaded", """
            {{ config(materialized='incremental', unique_key='id') }}
            select * from {{ source('raw', 'parcels') }}
            {% if is_incremental() %} where updated_at > (select max(updated_at) from {{ this }}) {% endif %}
            """);

    @Test
    void aReplayThatDiffersShowsTheScenario() {
        Replay replay = Replay.of(LogbookSource.DIALECT, NO_LOOKBACK).input(PARCELS);
        ReplayResult updates = replay.run(Scenario.updates());
        ReplayResult late = replay.run(Scenario.lateRows(Duration.ofHours(12)));

        assertThat(updates).equalsFullRefresh();
        assertThat(late).differsFromFullRefresh();
        assertThatThrownBy(() -> assertThat(updates).differsFromFullRefresh())
                .hasMessageContaining("but it is MATCHES");
        assertThatThrownBy(() -> assertThat(late).equalsFullRefresh())
                .hasMessageContainingAll("but it is DIFFERS", "missing", "id=");
    }

    @Test
    void anInconclusiveReplayPassesNeitherClaim() {
        ReplayResult result =
                ReplayResult.builder().model("loaded").obstacle("It is Python.").build();

        assertThatThrownBy(() -> assertThat(result).equalsFullRefresh()).hasMessageContaining("It is Python.");
        assertThatThrownBy(() -> assertThat(result).differsFromFullRefresh()).hasMessageContaining("INCONCLUSIVE");
    }

    @Test
    void aComparisonShowsItsRowsAndAnEmptyOneProvesNothing() {
        try (Sandbox dbt = Sandbox.open(LogbookSource.DIALECT).add(PARCELS).add(NO_LOOKBACK)) {
            dbt.run("loaded");
            assertThatThrownBy(() -> assertThat(dbt.compare("loaded")).equalsFullRefresh())
                    .hasMessageContaining("some rows");

            dbt.insert("parcels", 1, "2026-01-10 00:00:00").fullRefresh("loaded");
            assertThat(dbt.compare("loaded")).equalsFullRefresh();

            dbt.insert("parcels", 2, "2026-01-08 00:00:00").run("loaded");
            Comparison late = dbt.compare("loaded");
            assertThat(late).hasMissingRows(1).hasExtraRows(0).hasChangedRows(0);
            assertThatThrownBy(() -> assertThat(late).equalsFullRefresh()).hasMessageContaining("id=2");
            assertThatThrownBy(() -> assertThat(late).hasExtraRows(1)).hasMessageContaining("extra rows to be 1");
        }
    }
}
