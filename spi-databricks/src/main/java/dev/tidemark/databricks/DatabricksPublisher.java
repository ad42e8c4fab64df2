package dev.tidemark.databricks;

import dev.tidemark.live.TablePublisher;
import dev.tidemark.publish.ReportPublisher;
import dev.tidemark.spi.LiveOptions;
import javax.sql.DataSource;

/** Publishes reports to a Delta table. */
final class DatabricksPublisher {
    private static final TablePublisher.TableSyntax SYNTAX =
            new TablePublisher.TableSyntax("string", "timestamp", "using delta");

    private DatabricksPublisher() {}

    static ReportPublisher of(DataSource warehouse, String table, LiveOptions options) {
        return new TablePublisher(warehouse, new JdbiClient(), options, DatabricksDialect.INSTANCE, SYNTAX, table);
    }
}
