package dev.tidemark.snowflake;

import dev.tidemark.spi.QueryHistorySource;
import dev.tidemark.spi.Sources;
import dev.tidemark.testkit.contract.QueryHistorySourceContract;
import dev.tidemark.testkit.fixture.HistoryFixture;
import dev.tidemark.testkit.fixture.Warehouse;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"history.csv", "history.json", "history.jsonl.gz"})
class SnowflakeContractTest extends QueryHistorySourceContract {
    private final String fileName;

    SnowflakeContractTest(String fileName) {
        this.fileName = fileName;
    }

    @Override
    protected Warehouse warehouse() {
        return Warehouse.SNOWFLAKE;
    }

    @Override
    protected QueryHistorySource source() {
        return Sources.named("snowflake");
    }

    @Override
    protected Path export(HistoryFixture fixture, Path emptyFolder) {
        return fixture.writeExport(emptyFolder.resolve(fileName));
    }
}
