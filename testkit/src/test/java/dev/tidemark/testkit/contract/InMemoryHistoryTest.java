package dev.tidemark.testkit.contract;

import dev.tidemark.spi.QueryHistory;
import dev.tidemark.testkit.fixture.HistoryFixture;
import dev.tidemark.testkit.fixture.InMemoryHistory;
import dev.tidemark.testkit.fixture.Warehouse;

class InMemoryHistoryTest extends QueryHistoryContract {
    @Override
    protected Warehouse warehouse() {
        return Warehouse.SNOWFLAKE;
    }

    @Override
    protected QueryHistory historyOf(HistoryFixture fixture) {
        return InMemoryHistory.of(LogbookSource.DIALECT, fixture.statements());
    }
}
