package dev.tidemark.snowflake;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.history.ExportedHistory;
import dev.tidemark.live.HistorySql;
import dev.tidemark.live.JdbcHistory;
import dev.tidemark.live.Reduction;
import dev.tidemark.live.SavedHistory;
import dev.tidemark.live.WarehouseSql;
import dev.tidemark.publish.ReportPublisher;
import dev.tidemark.spi.ExportOptions;
import dev.tidemark.spi.HistoryRequest;
import dev.tidemark.spi.LiveHistory;
import dev.tidemark.spi.LiveOptions;
import dev.tidemark.spi.QueryHistory;
import dev.tidemark.spi.QueryHistorySource;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import javax.sql.DataSource;

/** The Snowflake warehouse, under the name {@code snowflake}. */
public final class SnowflakeSource implements QueryHistorySource {
    /** Creates the source, as {@link ServiceLoader} does. */
    public SnowflakeSource() {}

    @Override
    public String name() {
        return "snowflake";
    }

    @Override
    public Dialect dialect() {
        return SnowflakeDialect.INSTANCE;
    }

    @Override
    public QueryHistory openExports(List<Path> files, ExportOptions options) {
        return new SavedHistory(
                ExportedHistory.of(dialect(), SnowflakeExport.LAYOUT, files, options),
                new SnowflakeHistorySql(new SnowflakeViews(LiveOptions.defaults())));
    }

    @Override
    public String exportSql(HistoryRequest request) {
        return exportSql(request, LiveOptions.defaults());
    }

    @Override
    public String exportSql(HistoryRequest request, LiveOptions options) {
        HistorySql history = new SnowflakeHistorySql(new SnowflakeViews(options));
        return new Reduction(history, dialect(), request.project()).export(request.window());
    }

    @Override
    public LiveHistory open(DataSource warehouse, LiveOptions options) {
        SnowflakeViews views = new SnowflakeViews(options);
        return new JdbcHistory(
                warehouse,
                options,
                new WarehouseSql(
                        dialect(),
                        new JdbiClient(),
                        new SnowflakeHistorySql(views),
                        new SnowflakeCatalog(views),
                        new SnowflakeWriteLog(views),
                        new SnowflakeProbeSql()));
    }

    @Override
    public ReportPublisher publisher(DataSource warehouse, String table, LiveOptions options) {
        return SnowflakePublisher.of(warehouse, table, options);
    }
}
