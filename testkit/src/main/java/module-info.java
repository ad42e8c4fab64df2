/** Fixtures for dbt tooling, a contract suite for history sources, and the replay engine. */
module dev.tidemark.testkit {
    requires transitive dev.tidemark.core;
    requires transitive java.sql;
    requires static org.immutables.value.annotations;
    requires com.fasterxml.jackson.databind;
    requires de.siegmar.fastcsv;
    requires jinjava;
    requires static org.assertj.core;
    requires static org.junit.jupiter.api;

    exports dev.tidemark.testkit.assertions;
    exports dev.tidemark.testkit.contract;
    exports dev.tidemark.testkit.fixture;
    exports dev.tidemark.testkit.replay;
    exports dev.tidemark.testkit.replay.jinja to
            jinjava;

    opens dev.tidemark.testkit.contract to
            org.junit.platform.commons;
}
