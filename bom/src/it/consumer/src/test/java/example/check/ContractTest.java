package example.check;

import dev.tidemark.spi.QueryHistory;
import dev.tidemark.testkit.contract.QueryHistoryContract;
import dev.tidemark.testkit.fixture.HistoryFixture;
import dev.tidemark.testkit.fixture.Warehouse;

class ContractTest extends QueryHistoryContract {
    @Override
    protected Warehouse warehouse() {
        return Warehouse.DATABRICKS;
    }

    @Override
    protected QueryHistory historyOf(HistoryFixture fixture) {
        return fixture.inMemory();
    }
}
