/** The Snowflake dialect and query history. The host brings the JDBC driver. */
module dev.tidemark.snowflake {
    requires static org.immutables.value.annotations;
    requires transitive dev.tidemark.core;
    requires org.jdbi.v3.core;

    exports dev.tidemark.snowflake;

    provides dev.tidemark.spi.QueryHistorySource with
            dev.tidemark.snowflake.SnowflakeSource;
}
