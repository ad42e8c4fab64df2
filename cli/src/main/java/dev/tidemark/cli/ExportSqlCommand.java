package dev.tidemark.cli;

import dev.tidemark.spi.HistoryRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tidemark export-sql}. */
@Command(
        description =
                "Prints the query whose saved result --history reads. With a manifest, the result is much smaller.")
final class ExportSqlCommand implements Callable<Integer> {
    @Mixin
    private final ProjectOptions project = new ProjectOptions();

    @Mixin
    private final WindowOptions window = new WindowOptions();

    @Mixin
    private final TableOptions tables = new TableOptions();

    @Mixin
    private final Destination output = new Destination();

    @Override
    public Integer call() {
        output.check();
        HistoryRequest request = HistoryRequest.builder()
                .window(window.options(project.projectFile()).build().window())
                .project(project.projectIfNamed())
                .build();
        output.write(project.source().exportSql(request, tables.liveOptions()).stripTrailing() + "\n");
        return 0;
    }
}
