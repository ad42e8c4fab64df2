/**
 * Fixtures for dbt tooling, a contract suite for history sources, and the replay engine.
 *
 * <p>The conventions of {@code dev.tidemark.core} hold here too, except that a {@code Sandbox} belongs to one thread and
 * must be closed. Fixtures and made-up rows repeat exactly within a release, but a later one may make others: do not
 * keep them as expected output.
 */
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
