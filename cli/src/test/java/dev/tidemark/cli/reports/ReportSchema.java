package dev.tidemark.cli.reports;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.tidemark.format.ReportWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The published schema, made strict: a field that it does not describe is a fault here, though users must allow one. */
public final class ReportSchema {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final Schema STRICT = load();

    private ReportSchema() {}

    /** How the JSON departs from the schema. */
    public static List<String> faults(String json) throws IOException {
        return STRICT.validate(MAPPER.readTree(json)).stream()
                .map(Object::toString)
                .toList();
    }

    private static Schema load() {
        try (InputStream in = ReportWriter.class.getResourceAsStream("report.schema.json")) {
            JsonNode schema = MAPPER.readTree(in);
            forbidOtherFields(schema);
            SchemaRegistryConfig config =
                    SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build();
            return SchemaRegistry.withDefaultDialect(
                            SpecificationVersion.DRAFT_2020_12, registry -> registry.schemaRegistryConfig(config))
                    .getSchema(schema);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void forbidOtherFields(JsonNode node) {
        node.forEach(ReportSchema::forbidOtherFields);
        if (node.has("properties")) {
            ((ObjectNode) node).put("additionalProperties", false);
        }
    }
}
