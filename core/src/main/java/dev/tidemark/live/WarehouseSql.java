package dev.tidemark.live;

import dev.tidemark.dialect.Dialect;

/** All that a module supplies for a {@link JdbcHistory}. */
public record WarehouseSql(
        Dialect dialect,
        Client client,
        HistorySql history,
        CatalogSql catalog,
        WriteLogSql writeLog,
        ProbeSql probes) {}
