package dev.tidemark.databricks;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.spi.ExportOptions;
import dev.tidemark.spi.HistoryRequest;
import dev.tidemark.spi.QueryHistory;
import dev.tidemark.spi.QueryHistorySource;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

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
        throw new UnsupportedOperationException("Exports cannot be read yet");
    }

    @Override
    public String exportSql(HistoryRequest request) {
        throw new UnsupportedOperationException("There is no export query yet");
    }
}
