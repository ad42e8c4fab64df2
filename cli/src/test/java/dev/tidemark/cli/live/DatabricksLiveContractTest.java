package dev.tidemark.cli.live;

import org.junit.jupiter.api.BeforeAll;
import dev.tidemark.testkit.fixture.HistoryFixture;
import java.nio.file.Path;
import dev.tidemark.spi.QueryHistory;
import dev.tidemark.testkit.contract.QueryHistoryContract;
import org.junit.jupiter.api.io.TempDir;
import dev.tidemark.testkit.fixture.Warehouse;

import org.junit.jupiter.api.Tag;

@Tag("engines")
class DatabricksLiveContractTest extends QueryHistoryContract {
    private static SparkDatabricks databricks;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        databricks = new SparkDatabricks().empty();
    }

    @Override
    protected Warehouse warehouse() {
        return Warehouse.DATABRICKS;
    }

    @Override
    protected QueryHistory historyOf(HistoryFixture fixture) {
        return databricks.historyOf(fixture, folder);
    }
}
