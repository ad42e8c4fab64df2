package dev.tidemark.cli;

import dev.tidemark.spi.LiveOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** Other names for a warehouse's system tables. */
final class TableOptions {
    @Option(
            names = "--system-table",
            paramLabel = "NAME=RELATION",
            description =
                    "Read a system table from elsewhere, as in query_history=admin.shared.history. May be repeated.")
    private Map<String, String> tables = new LinkedHashMap<>();

    LiveOptions liveOptions() {
        return LiveOptions.builder().tables(tables).build();
    }
}
