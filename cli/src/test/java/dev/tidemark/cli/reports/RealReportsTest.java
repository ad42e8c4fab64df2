package dev.tidemark.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.AnalysisOptions;
import dev.tidemark.Tidemark;
import dev.tidemark.cli.Main;
import dev.tidemark.cli.html.HtmlReport;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.cli.terminal.TerminalViews;
import dev.tidemark.dbt.DbtArtifacts;
import dev.tidemark.format.ReportWriter;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import dev.tidemark.snapshot.SnapshotStore;
import dev.tidemark.snowflake.SnowflakeSource;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The outputs of real analyses, through the command line. */
class RealReportsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"snowflake", "databricks"})
    void theDemosJsonKeepsToTheSchema(String warehouse) throws IOException {
        assertThat(ReportSchema.faults(run("demo", "--warehouse", warehouse, "--format", "json")))
                .isEmpty();
    }

    @Test
    void aRealAnalysisReadsBackEqualFromItsSnapshot() {
        run("demo", "--save", folder.toString());
        Report report = Tidemark.analyze(
                DbtArtifacts.read(folder.resolve("target/manifest.json"), folder.resolve("target/catalog.json")),
                new SnowflakeSource().openExports(folder.resolve("history.csv")),
                AnalysisOptions.builder().asOf(Samples.FULL.asOf()).build());
        SnapshotStore store = SnapshotStore.in(folder.resolve("snapshots"));

        store.save(report);

        assertThat(report.candidates()).anyMatch(ModelReport::isConvertible);
        assertThat(store.read(report.snapshotDate())).contains(report);
    }

    @Test
    void analyzePublishesAnExportsReport() throws SQLException {
        Path project = folder.resolve("shop");
        run("demo", "--save", project.toString());
        String url = "jdbc:duckdb:" + folder.resolve("warehouse.duckdb");

        run(
                "analyze",
                "--project-dir",
                project.toString(),
                "--history",
                project.resolve("history.csv").toString(),
                "--as-of",
                "2026-03-01T00:00:00Z",
                "--top",
                "1",
                "--jdbc-url",
                url,
                "--publish",
                "candidates");

        try (Connection connection = DriverManager.getConnection(url);
                PreparedStatement query = connection.prepareStatement(
                        "select model_name from candidates where snapshot_date = '2026-03-01' and is_candidate order by score desc offset 1");
                ResultSet rows = query.executeQuery()) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("orders");
        }
    }

    @Test
    void aProductionProjectFitsEveryFormat() throws IOException {
        Path manifest = Path.of(System.getProperty("tidemark.corpus", ""), "caltrans-pems/manifest.json");
        assumeTrue(Files.exists(manifest), "The corpus is absent");
        Report report = Tidemark.plan(
                DbtArtifacts.read(manifest, manifest.resolveSibling("catalog.json")),
                new SnowflakeSource().dialect(),
                AnalysisOptions.builder().asOf(Samples.FULL.asOf()).build());
        SnapshotStore store = SnapshotStore.in(folder);

        store.save(report);

        assertThat(store.read(report.snapshotDate())).contains(report);
        assertThat(ReportSchema.faults(ReportWriter.json().text(report))).isEmpty();
        assertThat(ReportWriter.markdown().text(report)).hasSizeLessThan(65_536);
        assertThat(Jsoup.parse(new HtmlReport().text(report)).select("tbody tr"))
                .hasSize(87);
        assertThat(new TerminalViews(new Terminal(80, false)).verdicts(report).lines())
                .allMatch(line -> line.length() <= 80);
    }

    private static String run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        assertThat(Main.run(new PrintWriter(out), new PrintWriter(err), arguments))
                .as(err.toString())
                .isZero();
        return out.toString();
    }
}
