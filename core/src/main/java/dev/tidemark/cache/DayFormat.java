package dev.tidemark.cache;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.Outcome;
import dev.tidemark.spi.QueryRecord;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A day as gzipped JSON Lines: a header, then a line for each record. Gzip's checksum shows any damage. */
final class DayFormat {
    static final int VERSION = 1;

    private static final ObjectMapper JSON = new ObjectMapper();

    private DayFormat() {}

    static void write(OutputStream file, String scope, LocalDate date, CachedDay day) throws IOException {
        ObjectNode header = JSON.createObjectNode()
                .put("format_version", VERSION)
                .put("scope", scope)
                .put("day", date.toString())
                .put("records", day.records().size());
        ObjectNode omitted = header.putObject("omitted");
        day.omitted().forEach((outcome, count) -> omitted.put(outcome.name(), count));
        ArrayNode diagnostics = header.putArray("diagnostics");
        day.diagnostics()
                .forEach(remark ->
                        diagnostics.addObject().put("code", remark.code()).put("message", remark.message()));
        try (Writer out =
                new BufferedWriter(new OutputStreamWriter(new GZIPOutputStream(file), StandardCharsets.UTF_8))) {
            out.append(header.toString()).append('\n');
            for (QueryRecord record : day.records()) {
                out.append(toJson(record).toString()).append('\n');
            }
        }
    }

    /** Throws unless the file is whole, and is this version's file for this scope and day. */
    static CachedDay read(InputStream file, String scope, LocalDate date) throws IOException {
        try (MappingIterator<JsonNode> lines = JSON.readerFor(JsonNode.class).readValues(new GZIPInputStream(file))) {
            JsonNode header = lines.nextValue();
            if (header.path("format_version").asInt() != VERSION
                    || !header.path("scope").asText().equals(scope)
                    || !header.path("day").asText().equals(date.toString())) {
                throw new IOException("The file is of another version, scope or day");
            }
            CachedDay day = CachedDay.empty();
            header.path("omitted")
                    .properties()
                    .forEach(entry -> day.omitted(
                            Outcome.valueOf(entry.getKey()), entry.getValue().asLong()));
            for (JsonNode remark : header.path("diagnostics")) {
                day.diagnostic(Diagnostic.of(
                        remark.path("code").asText(), remark.path("message").asText()));
            }
            while (lines.hasNextValue()) {
                day.statement(fromJson(lines.nextValue()));
            }
            if (day.records().size() != header.path("records").asInt(-1)) {
                throw new IOException("Records are missing");
            }
            return day;
        } catch (IllegalArgumentException | DateTimeException | NoSuchElementException e) {
            throw new IOException("The file holds something other than a day", e);
        }
    }

    private static ObjectNode toJson(QueryRecord record) {
        ObjectNode json = JSON.createObjectNode()
                .put("id", record.id())
                .put("text", record.text())
                .put("start", record.start().toString())
                .put("succeeded", record.succeeded())
                .put("bytes_scanned", record.bytesScanned())
                .put("execution_time", record.executionTime().toString())
                .put("count", record.count());
        record.sessionId().ifPresent(value -> json.put("session_id", value));
        record.statementType().ifPresent(value -> json.put("statement_type", value));
        record.currentDatabase().ifPresent(value -> json.put("database", value));
        record.currentSchema().ifPresent(value -> json.put("schema", value));
        record.rowsWritten().ifPresent(value -> json.put("rows_written", value));
        record.computeUnits().ifPresent(value -> json.put("compute_units", value));
        record.cost().ifPresent(value -> json.put("cost", value));
        if (!record.tags().isEmpty()) {
            ObjectNode tags = json.putObject("tags");
            record.tags().forEach(tags::put);
        }
        return json;
    }

    private static QueryRecord fromJson(JsonNode json) {
        QueryRecord.Builder record = QueryRecord.builder()
                .id(json.required("id").asText())
                .text(json.required("text").asText())
                .start(Instant.parse(json.required("start").asText()))
                .succeeded(json.required("succeeded").asBoolean())
                .bytesScanned(json.required("bytes_scanned").asLong())
                .executionTime(Duration.parse(json.required("execution_time").asText()))
                .count(json.required("count").asLong());
        field(json, "session_id").ifPresent(value -> record.sessionId(value.asText()));
        field(json, "statement_type").ifPresent(value -> record.statementType(value.asText()));
        field(json, "database").ifPresent(value -> record.currentDatabase(value.asText()));
        field(json, "schema").ifPresent(value -> record.currentSchema(value.asText()));
        field(json, "rows_written").ifPresent(value -> record.rowsWritten(value.asLong()));
        field(json, "compute_units").ifPresent(value -> record.computeUnits(value.asDouble()));
        field(json, "cost").ifPresent(value -> record.cost(value.asDouble()));
        json.path("tags")
                .properties()
                .forEach(tag -> record.putTags(tag.getKey(), tag.getValue().asText()));
        return record.build();
    }

    private static Optional<JsonNode> field(JsonNode json, String name) {
        return Optional.ofNullable(json.get(name));
    }
}
