package dev.tidemark.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.spi.Sources;
import dev.tidemark.testkit.replay.Input;
import dev.tidemark.testkit.replay.ReplayModel;
import dev.tidemark.testkit.replay.Rows;
import dev.tidemark.testkit.replay.RunResult;
import dev.tidemark.testkit.replay.Sandbox;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvoicesWalkThroughTest {
    private static final String MODEL = """
        {{ config(materialized='incremental'%s) }}
        select *, '{{ invocation_id }}' as batch_id from {{ source('raw', 'invoices') }}
        {%% if is_incremental() %%} where invoiced_at > (select max(invoiced_at) from {{ this }}) {%% endif %%}
        """;

    @ParameterizedTest
    @ValueSource(strings = {"snowflake", "databricks"})
    void correctionsAreAppendedWithNoKey(String warehouse) {
        try (Sandbox dbt = tenInvoicesAndTwoCorrections(warehouse, "")) {
            assertThat(dbt.rows("billed").size()).isEqualTo(12);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"snowflake", "databricks"})
    void aKeyedModelGivesEveryListedResult(String warehouse) {
        String key = ", unique_key='invoice_id'";
        try (Sandbox dbt = tenInvoicesAndTwoCorrections(warehouse, key)) {
            assertThat(dbt.rows("billed").size()).isEqualTo(10);
            assertThat(dbt.query("select invoice_id from analytics.billed where amount = 99")
                            .column("invoice_id"))
                    .containsExactlyInAnyOrder(1L, 4L);

            Rows before = dbt.rows("billed");
            dbt.execute("alter table raw.invoices add column payment_terms string");
            dbt.execute("insert into raw.invoices values (12, 10, '2026-01-22', 'net 30')");
            RunResult failed = dbt.add(model(key + ", on_schema_change='fail'")).run("billed");
            assertThat(failed.status()).isEqualTo(RunResult.Status.FAILED);
            assertThat(failed.message().orElseThrow()).contains("payment_terms");
            assertThat(dbt.rows("billed")).isEqualTo(before);

            dbt.add(model(key + ", on_schema_change='append_new_columns'"));
            assertThat(run(dbt).column("payment_terms"))
                    .hasSize(11)
                    .containsOnlyOnce("net 30")
                    .containsOnly("net 30", null);

            dbt.execute("insert into raw.invoices values (11, 10, '2026-01-15', 'net 30')");
            assertThat(run(dbt).column("invoice_id")).doesNotContain(11L);
            dbt.execute("insert into raw.invoices values (11, 10, '2026-01-23', 'net 30')");
            assertThat(run(dbt).column("invoice_id")).containsOnlyOnce(11L);

            assertThat(dbt.fullRefresh("billed").incremental()).isFalse();
            assertThat(batches(dbt.rows("billed"))).isEqualTo(1);
            assertThat(dbt.query("select invoice_id from analytics.billed group by 1 having count(*) = 2")
                            .column("invoice_id"))
                    .containsExactlyInAnyOrder(1L, 4L, 11L);
            assertThat(dbt.compare("billed", "batch_id").matches()).isTrue();
        }
    }

    private static Sandbox tenInvoicesAndTwoCorrections(String warehouse, String config) {
        Sandbox dbt = Sandbox.open(Sources.named(warehouse).dialect());
        dbt.add(Input.source("raw", "invoices")
                .column("invoice_id", "int")
                .column("amount", "decimal(10,2)")
                .column("invoiced_at", "timestamp")
                .build());
        dbt.add(model(config));
        Rows first = load(dbt, 1, 5);
        assertThat(first.size()).isEqualTo(5);
        assertThat(batches(first)).isEqualTo(1);
        load(dbt, 6, 8);
        Rows third = load(dbt, 9, 10);
        assertThat(third.size()).isEqualTo(10);
        assertThat(batches(third)).isEqualTo(3);
        run(dbt.insert("invoices", 1, 99, "2026-01-20").insert("invoices", 4, 99, "2026-01-21"));
        return dbt;
    }

    private static Rows load(Sandbox dbt, int firstId, int lastId) {
        IntStream.rangeClosed(firstId, lastId).forEach(id -> dbt.insert("invoices", id, 10, LocalDate.of(2026, 1, id)));
        return run(dbt);
    }

    private static Rows run(Sandbox dbt) {
        assertThat(dbt.run("billed").message()).isEmpty();
        return dbt.rows("billed");
    }

    private static ReplayModel model(String config) {
        return ReplayModel.of("billed", MODEL.formatted(config));
    }

    private static long batches(Rows rows) {
        return rows.column("batch_id").stream().distinct().count();
    }
}
