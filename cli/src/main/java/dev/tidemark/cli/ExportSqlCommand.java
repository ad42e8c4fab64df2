package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.spi.HistoryRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tidemark export-sql}. */
@Command(
        description =
                "Prints the query whose saved result --history reads. With a manifest, the result is much smaller.")
final class ExportSqlCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private final ProjectOptions project = new ProjectOptions();

    @Mixin
    private final WindowOptions window = new WindowOptions();

    @Mixin
    private final TableOptions tables = new TableOptions();

    @Option(names = "--output", paramLabel = "FILE", description = "Write the query to this file.")
    private @Nullable Path output;

    @Override
    public Integer call() {
        HistoryRequest request = HistoryRequest.builder()
                .window(window.options(project.projectFile()).build().window())
                .project(project.projectIfNamed())
                .build();
        String sql = project.source().exportSql(request, tables.liveOptions()).stripTrailing() + "\n";
        if (output == null) {
            spec.commandLine().getOut().print(sql);
            return 0;
        }
        try {
            Files.writeString(output, sql);
            return 0;
        } catch (IOException e) {
            throw new InvalidInputException(
                    "--output " + output + " cannot be written. Check that its folder exists and may be written to.",
                    e);
        }
    }
}
