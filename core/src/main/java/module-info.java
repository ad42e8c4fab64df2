/** Tidemark's analysis and planner, with the readers and writers around them. */
module dev.tidemark.core {
    requires static transitive org.jspecify;
    requires static org.immutables.value.annotations;
    requires transitive java.sql;
    requires com.fasterxml.jackson.databind;
    requires de.siegmar.fastcsv;

    exports dev.tidemark;
    exports dev.tidemark.attribution;
    exports dev.tidemark.audit;
    exports dev.tidemark.cache;
    exports dev.tidemark.cost;
    exports dev.tidemark.dbt;
    exports dev.tidemark.dialect;
    exports dev.tidemark.error;
    exports dev.tidemark.evidence;
    exports dev.tidemark.export;
    exports dev.tidemark.format;
    exports dev.tidemark.keys;
    exports dev.tidemark.model;
    exports dev.tidemark.plan;
    exports dev.tidemark.report;
    exports dev.tidemark.snapshot;
    exports dev.tidemark.spi;
    exports dev.tidemark.strategy;
    exports dev.tidemark.template;
    exports dev.tidemark.internal to
            dev.tidemark.databricks,
            dev.tidemark.snowflake,
            dev.tidemark.testkit;
    exports dev.tidemark.names to
            dev.tidemark.testkit;
    exports dev.tidemark.sql to
            dev.tidemark.testkit;
    exports dev.tidemark.watermark to
            dev.tidemark.testkit;
    exports dev.tidemark.live to
            dev.tidemark.databricks,
            dev.tidemark.snowflake;
    exports dev.tidemark.sql.parse to
            dev.tidemark.testkit;
    exports dev.tidemark.sql.tree to
            dev.tidemark.testkit;

    uses dev.tidemark.spi.QueryHistorySource;
}
