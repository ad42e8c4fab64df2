package dev.tidemark.testkit.contract;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.dialect.SyntaxFeature;
import dev.tidemark.error.CancelledException;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.model.DbtAdapter;
import dev.tidemark.model.Identifier;
import dev.tidemark.model.Strategy;
import dev.tidemark.spi.ExportOptions;
import dev.tidemark.spi.HistoryRequest;
import dev.tidemark.spi.HistorySink;
import dev.tidemark.spi.QueryHistory;
import dev.tidemark.spi.QueryHistorySource;
import dev.tidemark.spi.QueryRecord;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A third warehouse, made of the public API alone. Its export has a line of six tab-separated fields for each statement. */
public final class LogbookSource implements QueryHistorySource {
    static final Dialect DIALECT = new Dialect() {
        @Override
        public String displayName() {
            return "Logbook";
        }

        @Override
        public Set<String> adapterTypes() {
            return Set.of("logbook");
        }

        @Override
        public Set<SyntaxFeature> syntax() {
            return Set.of();
        }

        @Override
        public String fold(Identifier name) {
            return name.quoted() ? name.text() : name.text().toLowerCase(Locale.ROOT);
        }

        @Override
        public boolean isReserved(String word) {
            return Set.of("select", "from", "where", "order").contains(word.toLowerCase(Locale.ROOT));
        }

        @Override
        public String minusDays(String sql, int days) {
            return "days_before(" + sql + ", " + days + ")";
        }

        @Override
        public Set<Strategy> strategies(DbtAdapter adapter) {
            return Set.of(Strategy.APPEND, Strategy.MERGE);
        }
    };

    @Override
    public String name() {
        return "logbook";
    }

    @Override
    public Dialect dialect() {
        return DIALECT;
    }

    @Override
    public QueryHistory openExports(List<Path> files, ExportOptions options) {
        return new QueryHistory() {
            @Override
            public Dialect dialect() {
                return DIALECT;
            }

            @Override
            public void read(HistoryRequest request, HistorySink sink) {
                files.forEach(file -> readFile(file, sink));
            }
        };
    }

    @Override
    public String exportSql(HistoryRequest request) {
        return "select * from logbook where started >= '" + request.window().from() + "'";
    }

    static String line(QueryRecord statement) {
        return Stream.of(
                        statement.id(),
                        statement.start(),
                        statement.succeeded(),
                        statement.bytesScanned(),
                        statement.executionTime(),
                        URLEncoder.encode(statement.text(), StandardCharsets.UTF_8))
                .map(String::valueOf)
                .collect(Collectors.joining("\t"));
    }

    private static void readFile(Path file, HistorySink sink) {
        CancelledException.throwIfInterrupted();
        try (Stream<String> lines = Files.lines(file)) {
            lines.forEach(line -> sink.statement(parse(file, line.split("\t", -1))));
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + file + ". Check its path.", e);
        }
    }

    private static QueryRecord parse(Path file, String[] fields) {
        if (fields.length != 6) {
            throw new InvalidInputException(file + " is no logbook. Export it again.");
        }
        return QueryRecord.builder()
                .id(fields[0])
                .start(Instant.parse(fields[1]))
                .succeeded(Boolean.parseBoolean(fields[2]))
                .bytesScanned(Long.parseLong(fields[3]))
                .executionTime(Duration.parse(fields[4]))
                .text(URLDecoder.decode(fields[5], StandardCharsets.UTF_8))
                .build();
    }
}
