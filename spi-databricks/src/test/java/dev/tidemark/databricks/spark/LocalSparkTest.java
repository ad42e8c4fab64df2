package dev.tidemark.databricks.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engines")
class LocalSparkTest {
    private final LocalSpark spark = LocalSpark.shared();

    @Test
    void tablesAreDeltaByDefault() {
        String table = spark.newSchema() + ".parcels";
        spark.execute("create table " + table + " as select 1 as id");

        assertThat(spark.rows("describe detail " + table))
                .singleElement()
                .asString()
                .startsWith("delta|");
    }

    @Test
    void thereIsACatalogNamedSystem() {
        String table = "system." + spark.newSchema() + ".history";
        spark.execute("create table " + table + " using iceberg as select timestamp_millis(0) as start_time");

        assertThat(spark.rows("select cast(start_time as string) from " + table))
                .containsExactly("1970-01-01 00:00:00");
    }
}
