package dev.tidemark.snowflake;

import dev.tidemark.live.TablePublisher;
import dev.tidemark.publish.ReportPublisher;
import dev.tidemark.spi.LiveOptions;
import javax.sql.DataSource;

/** Publishes reports to a Snowflake table. */
final class SnowflakePublisher {
    private static final TablePublisher.TableSyntax SYNTAX =
            new TablePublisher.TableSyntax("varchar", "timestamptz", "");

    private SnowflakePublisher() {}

    static ReportPublisher of(DataSource warehouse, String table, LiveOptions options) {
        return new TablePublisher(warehouse, new JdbiClient(), options, SnowflakeDialect.INSTANCE, SYNTAX, table);
    }
}
