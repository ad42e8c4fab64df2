package dev.tidemark.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.dbt.DbtArtifacts;
import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.DbtProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CorpusParsingTest {
    private static final Path CORPUS = Path.of(System.getProperty("tidemark.corpus", "absent"));

    @Test
    void atLeast99PercentOfRealModelsParse() throws IOException {
        assumeTrue(Files.isDirectory(CORPUS), "the corpus of real artifacts is absent");
        int models = 0;
        List<String> refused = new ArrayList<>();
        for (DbtProject project : projects()) {
            boolean backticks =
                    Set.of("databricks", "spark").contains(project.adapterType().orElse(""));
            for (DbtNode model : project.models()) {
                if (model.language().equals("sql") && model.compiledCode().isPresent()) {
                    models++;
                    if (!ParserFuzzTarget.parses(
                            model.compiledCode().get(), backticks ? Trees.DATABRICKS : Trees.SNOWFLAKE)) {
                        refused.add(model.name());
                    }
                }
            }
        }
        assertThat(models).isGreaterThan(250);
        assertThat(refused).as("of %d models", models).hasSizeLessThanOrEqualTo(models / 100);
    }

    private static List<DbtProject> projects() throws IOException {
        try (Stream<Path> files = Files.walk(CORPUS)) {
            return files.filter(file -> file.toString().endsWith(".json") && !file.endsWith("catalog.json"))
                    .map(DbtArtifacts::read)
                    .toList();
        }
    }
}
