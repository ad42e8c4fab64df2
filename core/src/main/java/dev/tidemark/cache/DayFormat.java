package dev.tidemark.cache;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.internal.Json;
import dev.tidemark.internal.Stored;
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
import java.time.LocalDate;
import java.util.function.Function;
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

    /** Throws unless the unpacked file is whole, and is this version's file for this scope and day. */
    static CachedDay read(InputStream unpacked, String scope, LocalDate date) throws IOException {
        try (JsonParser lines = Json.parser(unpacked)) {
            if (lines.nextToken() == null) {
                throw new IOException("The file is empty");
            }
            Stored header = new Stored("the header", JSON.readTree(lines));
            if (header.get("format_version").count() != VERSION
                    || !header.get("scope").text().equals(scope)
                    || !header.get("day").date().equals(date)) {
                throw new IOException("The file is of another version, scope or day");
            }
            CachedDay day = CachedDay.empty();
            header.get("omitted").forEach((outcome, count) -> day.omitted(Outcome.valueOf(outcome), count.count()));
            header.get("diagnostics")
                    .list(remark -> Diagnostic.of(
                            remark.get("code").text(), remark.get("message").text()))
                    .forEach(day::diagnostic);
            while (lines.nextToken() != null) {
                day.statement(fromJson(new Stored("a record", JSON.readTree(lines))));
            }
            if (day.records().size() != header.get("records").count()) {
                throw new IOException("Records are missing");
            }
            if (day.omitted().values().stream().anyMatch(count -> count < 0)) {
                throw new IOException("A count is negative");
            }
            return day;
        } catch (IllegalArgumentException e) {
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

    private static QueryRecord fromJson(Stored json) {
        QueryRecord.Builder record = QueryRecord.builder()
                .id(json.get("id").text())
                .text(json.get("text").text())
                .start(json.get("start").instant())
                .succeeded(json.get("succeeded").flag())
                .bytesScanned(json.get("bytes_scanned").count())
                .executionTime(json.get("execution_time").duration())
                .count(json.get("count").count())
                .sessionId(json.get("session_id").optionalText())
                .statementType(json.get("statement_type").optionalText())
                .currentDatabase(json.get("database").optionalText())
                .currentSchema(json.get("schema").optionalText())
                .rowsWritten(json.get("rows_written").optionalCount())
                .computeUnits(json.get("compute_units").optionalNumber())
                .cost(json.get("cost").optionalNumber());
        json.get("tags")
                .optional(Function.identity())
                .ifPresent(tags -> tags.forEach((name, value) -> record.putTags(name, value.text())));
        return record.build();
    }
}
