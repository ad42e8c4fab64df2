package dev.tidemark.databricks;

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

/** The Databricks warehouse, under the name {@code databricks}. */
public final class DatabricksSource implements QueryHistorySource {
    /** Creates the source, as {@link ServiceLoader} does. */
    public DatabricksSource() {}

    @Override
    public String name() {
        return "databricks";
    }

    @Override
    public Dialect dialect() {
        return DatabricksDialect.INSTANCE;
    }

    @Override
    public QueryHistory openExports(List<Path> files, ExportOptions options) {
        return new SavedHistory(
                ExportedHistory.of(dialect(), DatabricksExport.LAYOUT, files, options),
                new DatabricksHistorySql(new DatabricksTables(LiveOptions.defaults())));
    }

    @Override
    public String exportSql(HistoryRequest request) {
        return exportSql(request, LiveOptions.defaults());
    }

    @Override
    public String exportSql(HistoryRequest request, LiveOptions options) {
        HistorySql history = new DatabricksHistorySql(new DatabricksTables(options));
        return new Reduction(history, dialect(), request.project()).export(request.window());
    }

    @Override
    public LiveHistory open(DataSource warehouse, LiveOptions options) {
        DatabricksTables tables = new DatabricksTables(options);
        return new JdbcHistory(
                warehouse,
                options,
                new WarehouseSql(
                        dialect(),
                        new JdbiClient(),
                        new DatabricksHistorySql(tables),
                        new DatabricksCatalog(tables),
                        new DatabricksWriteLog(tables),
                        new DatabricksProbeSql()));
    }

    @Override
    public ReportPublisher publisher(DataSource warehouse, String table, LiveOptions options) {
        return DatabricksPublisher.of(warehouse, table, options);
    }
}
