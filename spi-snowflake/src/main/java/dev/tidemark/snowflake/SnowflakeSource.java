package dev.tidemark.snowflake;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.live.SqlWarehouse;
import dev.tidemark.live.TablePublisher;
import dev.tidemark.live.WarehouseSql;
import dev.tidemark.spi.ExportOptions;
import dev.tidemark.spi.HistoryRequest;
import dev.tidemark.spi.LiveHistory;
import dev.tidemark.spi.LiveOptions;
import dev.tidemark.spi.QueryHistory;
import dev.tidemark.spi.QueryHistorySource;
import dev.tidemark.spi.ReportPublisher;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import javax.sql.DataSource;

/**
 * The Snowflake warehouse, under the name {@code snowflake}. It reads exports and live histories, and publishes.
 * Construct it where {@link ServiceLoader} cannot find it, as in a jar whose service files were not merged.
 */
public final class SnowflakeSource implements QueryHistorySource {
    private static final SqlWarehouse WAREHOUSE = new SqlWarehouse(
            SnowflakeExport.LAYOUT,
            new TablePublisher.TableSyntax("varchar", "timestamptz", ""),
            SnowflakeSource::queries);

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
        return WAREHOUSE.openExports(files, options);
    }

    @Override
    public String exportSql(HistoryRequest request) {
        return exportSql(request, LiveOptions.defaults());
    }

    @Override
    public String exportSql(HistoryRequest request, LiveOptions options) {
        return WAREHOUSE.exportSql(request, options);
    }

    @Override
    public LiveHistory open(DataSource warehouse, LiveOptions options) {
        return WAREHOUSE.open(warehouse, options);
    }

    @Override
    public ReportPublisher publisher(DataSource warehouse, String table, LiveOptions options) {
        return WAREHOUSE.publisher(warehouse, table, options);
    }

    private static WarehouseSql queries(LiveOptions options) {
        SnowflakeViews views = new SnowflakeViews(options);
        return new WarehouseSql(
                SnowflakeDialect.INSTANCE,
                new JdbiClient(),
                new SnowflakeHistorySql(views),
                new SnowflakeCatalog(views),
                new SnowflakeWriteLog(views),
                new SnowflakeProbeSql());
    }
}
