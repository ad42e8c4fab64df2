package dev.tidemark.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Strategy;
import dev.tidemark.report.ModelReport;
import dev.tidemark.spi.QueryHistorySource;
import dev.tidemark.spi.QueryRecord;
import dev.tidemark.spi.Sources;
import dev.tidemark.testkit.fixture.HistoryFixture;
import dev.tidemark.testkit.fixture.Warehouse;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that a third warehouse needs no change to core. */
class LogbookSourceTest extends QueryHistorySourceContract {
    @Override
    protected Warehouse warehouse() {
        return Warehouse.SNOWFLAKE;
    }

    @Override
    protected QueryHistorySource source() {
        return new LogbookSource();
    }

    @Override
    protected Path export(HistoryFixture fixture, Path emptyFolder) throws IOException {
        return Files.writeString(
                emptyFolder.resolve("logbook.csv"),
                fixture.statements().stream()
                        .map(LogbookSourceTest::row)
                        .collect(Collectors.joining("", "entry,started,ending,bytes,millis,sql\n", "")));
    }

    private static String row(QueryRecord statement) {
        return "%s,%s,%s,%s,%s,\"%s\"\n"
                .formatted(
                        statement.id(),
                        statement.start(),
                        statement.succeeded() ? "done" : "failed",
                        statement.bytesScanned(),
                        statement.executionTime().toMillis(),
                        statement.text().replace("\"", "\"\""));
    }

    @Test
    void aServicesFileIsAllThatItTakesToBeFound(@TempDir Path jar) throws IOException {
        Path services = Files.createDirectories(jar.resolve("META-INF/services"));
        Files.writeString(services.resolve(QueryHistorySource.class.getName()), LogbookSource.class.getName());

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
            assertThat(Sources.named("logbook", loader)).isInstanceOf(LogbookSource.class);
        }
    }

    @Test
    void theReportFollowsItsDialect() throws Exception {
        HistoryFixture fixture =
                history().dailyRuns("orders", 3, 1).inserts("raw.orders", 5).build();

        ModelReport orders =
                analyze(fixture, historyOf(fixture)).model("orders").orElseThrow();

        assertThat(orders.matrixStrategy()).isEqualTo(Strategy.DELETE_INSERT);
        assertThat(orders.suggestedIncrementalStrategy())
                .as("since it lacks delete+insert")
                .isEqualTo(Strategy.MERGE);
        assertThat(orders.incrementalFilterTemplate().orElseThrow()).contains("days_before(");
    }
}
