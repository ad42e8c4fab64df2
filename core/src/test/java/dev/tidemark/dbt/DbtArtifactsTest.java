package dev.tidemark.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.Identifier;
import dev.tidemark.model.Relation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DbtArtifactsTest {
    @TempDir
    Path folder;

    @Test
    void readsSchemaSixWithItsOldFieldNamesAndWindowsPaths() throws IOException {
        DbtNode model = read(6, """
                "model.p.a": {"resource_type": "model", "name": "a", "database": "db", "schema": "s", "alias": "b", "raw_sql": "raw", "compiled_sql": "compiled",
                  "original_file_path": "models\\\\marts\\\\a.sql", "config": {"materialized": "insert_by_period", "partition_by": "d, region"}}""").select("a");

        assertThat(model.rawCode()).contains("raw");
        assertThat(model.compiledCode()).contains("compiled");
        assertThat(model.path()).contains("models/marts/a.sql");
        assertThat(model.materialized()).isEqualTo("insert_by_period");
        assertThat(model.relation()).contains(Relation.of("db", "s", "b"));
        assertThat(model.layout().partitionBy()).containsExactly("d", "region");
    }

    @Test
    void anUnknownSchemaLoadsWithAWarningAndSaysWhatIsMissing() throws IOException {
        DbtProject project = read(20, """
                "model.p.a": {"resource_type": "model", "name": "a", "novel": [{"x": NaN}], "config": {"materialized": "table", "unique_key": null},
                  "columns": {"description": {"name": "description", "data_type": "text"}}}""");

        assertThat(project.diagnostics()).extracting(Diagnostic::code).containsExactly("UNKNOWN_SCHEMA_VERSION");
        assertThat(project.gaps()).extracting(Diagnostic::code).containsExactly("NO_COLUMNS", "NO_COMPILED_SQL");
        assertThat(project.select("a").columns()).containsExactly(ColumnInfo.of("description", "text"));
    }

    @Test
    void keepsVersionsApartAndDisabledModelsOut() throws IOException {
        DbtProject project = read(12, """
                "model.p.a.v1": {"resource_type": "model", "name": "a", "version": 1, "relation_name": "\\"D.B\\".s.`x`"},
                "model.p.a.v2": {"resource_type": "model", "name": "a", "version": "2", "language": "python", "relation_name": "\\"D.B\\".s.a2"},
                "model.p.off": {"resource_type": "model", "name": "off", "config": {"enabled": false}},
                "model.p.inline": {"resource_type": "model", "name": "inline", "config": {"materialized": "ephemeral"}}""");

        assertThat(project.models()).extracting(DbtNode::selector).containsExactly("a.v1", "a.v2", "inline");
        assertThat(project.select("a.v2").relation().flatMap(Relation::database))
                .contains(Identifier.exact("D.B"));
        assertThat(project.select("a.v2").language()).isEqualTo("python");
        assertThat(project.select("inline").relation()).isEmpty();
        assertThatThrownBy(() -> project.select("a")).hasMessageContaining("model.p.a.v1, model.p.a.v2");
    }

    @Test
    void onlyTestsOfEveryRowAndConstraintsDeclareKeys() throws IOException {
        DbtNode model = read(12, """
                "test.p.1": {"resource_type": "test", "depends_on": {"nodes": ["model.p.a"]}, "test_metadata": {"name": "unique", "kwargs": {"column_name": "tested"}}},
                "test.p.2": {"resource_type": "test", "attached_node": "model.p.a", "config": {"where": "live"}, "test_metadata": {"name": "unique", "kwargs": {"column_name": "partly"}}},
                "test.p.3": {"resource_type": "test", "attached_node": "model.p.a", "test_metadata": {"name": "unique", "kwargs": {"column_name": "a || b"}}},
                "test.p.4": {"resource_type": "test", "attached_node": "model.p.a", "test_metadata": {"name": "unique_combination_of_columns", "kwargs": {"arguments": {"combination_of_columns": ["x", "y"]}}}},
                "model.p.a": {"resource_type": "model", "name": "a", "constraints": [{"type": "unique", "columns": ["m", "n"]}],
                  "columns": {"pk": {"name": "pk", "constraints": [{"type": "primary_key"}]}}}""").select("a");

        assertThat(model.declaredKeys())
                .map(Object::toString)
                .containsExactlyInAnyOrder("[pk]", "[m, n]", "[tested]", "[x, y]");
        assertThat(model.notNullColumns()).containsExactly(Identifier.plain("pk"));
    }

    @Test
    void theCatalogGivesColumnsInOrderAndTheClusteringKey() throws IOException {
        Path catalog = Files.writeString(folder.resolve("catalog.json"), """
                {"nodes": {"model.p.a": {"columns": {"B": {"name": "B", "index": 10, "type": "DATE"}, "A": {"name": "A", "index": 2, "type": "TEXT"}},
                  "stats": {"clustering_key": {"value": "LINEAR(B, substr(A, 1, 2))"}}}}}""");

        DbtNode model = DbtArtifacts.read(manifest(12, "\"model.p.a\": {\"resource_type\": \"model\"}"), catalog)
                .select("a");

        assertThat(model.columns()).extracting(ColumnInfo::name).containsExactly("A", "B");
        assertThat(model.layout().clusterBy()).containsExactly("B", "substr(A, 1, 2)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "' '|is empty",
                "{\"nodes\": {\"a\": {\"name\": \"x|cut off",
                "id,text|line 1",
                "[1]|not a JSON object",
                "{\"results\": []}|no \"nodes\"",
                "{\"metadata\": {\"dbt_schema_version\": \"https://schemas.getdbt.com/dbt/run-results/v6.json\"}}|run-results"
            })
    void aBadFileIsNamedWithItsCauseAndRemedy(String content, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("bad.json"), content);

        assertThatThrownBy(() -> DbtArtifacts.read(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("bad.json", cause, "dbt compile");
    }

    private DbtProject read(int schema, String nodes) throws IOException {
        return DbtArtifacts.read(manifest(schema, nodes));
    }

    private Path manifest(int schema, String nodes) throws IOException {
        return Files.writeString(
                folder.resolve("manifest.json"),
                "{\"nodes\": {" + nodes
                        + "}, \"metadata\": {\"dbt_schema_version\": \"https://schemas.getdbt.com/dbt/manifest/v"
                        + schema + ".json\"}}");
    }
}
