package dev.tidemark.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.Identifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorpusManifestsTest {
    private static final Path CORPUS = Path.of(System.getProperty("tidemark.corpus", "absent"));

    @BeforeEach
    void needsTheCorpus() {
        assumeTrue(Files.isDirectory(CORPUS), "the corpus of real artifacts is absent");
    }

    @ParameterizedTest
    @CsvSource({
        "caltrans-pems/manifest.json, caldata_mdsa_caltrans_pems, 104",
        "cosmos/manifest_model_version.json, jaffle_shop, 7",
        "cosmos/manifest_python.json, jaffle_shop, 5",
        "mixpanel/manifest.json, mixpanel_integration_tests, 8",
        "netsuite/manifest.json, netsuite_integration_tests, 99",
        "schema-versions/databricks.json, london_bike_analysis, 6",
        "schema-versions/jaffle_v10.json, jaffle_shop, 10",
        "schema-versions/jaffle_v11.json, jaffle_shop, 10",
        "schema-versions/jaffle_v12.json, jaffle_shop, 10",
        "schema-versions/trial_v7.json, trial, 4",
        "schema-versions/trial_v8.json, trial, 4",
        "schema-versions/trial_v9.json, trial, 4",
        "shopverse/manifest.json, shopverse_analytics, 12",
        "tpcdi/manifest.json, dbsql_dbt_tpch, 15"
    })
    void everyManifestLoads(String file, String name, int models) {
        DbtProject project = DbtArtifacts.read(CORPUS.resolve(file));

        assertThat(project.name()).isEqualTo(name);
        assertThat(project.models())
                .hasSize(models)
                .allSatisfy(model -> assertThat(model.relation().isPresent()).isEqualTo(!model.isModel("ephemeral")));
        assertThat(project.diagnostics()).extracting(Diagnostic::code).doesNotContain("UNKNOWN_SCHEMA_VERSION");
    }

    @Test
    void catalogGivesTypesAndTestsGiveKeys() {
        DbtNode model = DbtArtifacts.read(
                        CORPUS.resolve("caltrans-pems/manifest.json"), CORPUS.resolve("caltrans-pems/catalog.json"))
                .select("imputation__detector_summary");

        assertThat(model.declaredKeys())
                .contains(List.of(Identifier.plain("SAMPLE_DATE"), Identifier.plain("DETECTOR_ID")));
        assertThat(model.column("sample_date").flatMap(ColumnInfo::dataType)).contains("DATE");
    }
}
