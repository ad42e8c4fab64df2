package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.format.Amounts;
import dev.tidemark.format.Printable;
import dev.tidemark.report.Report;
import dev.tidemark.snapshot.SnapshotStore;
import dev.tidemark.spi.QueryHistorySource;
import dev.tidemark.spi.ReportPublisher;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that keep a record of the day's report: in a folder, in a warehouse table, or both. */
final class RecordOptions {
    @Option(
            names = "--snapshots",
            paramLabel = "DIR",
            description =
                    "Keep one report a day in this folder, and show what is new, gone and growing since the last.")
    private @Nullable Path folder;

    @Option(
            names = "--publish",
            paramLabel = "TABLE",
            description =
                    "Replace the day's rows in this warehouse table, which is created if need be. Needs --jdbc-url.")
    private @Nullable String table;

    private Optional<SnapshotStore> store = Optional.empty();
    private Optional<ReportPublisher> publisher = Optional.empty();

    /** Rejects bad options before any long work. */
    void check(QueryHistorySource source, ConnectionOptions connection) {
        store = Optional.ofNullable(folder).map(SnapshotStore::in);
        if (table != null) {
            if (!connection.isGiven()) {
                throw new InvalidInputException(
                        "--publish needs a warehouse to write to. Give its address with --jdbc-url.");
            }
            publisher = Optional.of(source.publisher(connection.dataSource(), table, connection.liveOptions()));
        }
    }

    /** The report with what changed since the last snapshot. */
    Report compare(Report report) {
        return isWorthKeeping(report)
                ? store.map(snapshots -> snapshots.compareWithLast(report)).orElse(report)
                : report;
    }

    /** Saves and publishes the whole report. It comes after the output, so that a failure here loses no analysis. */
    void keep(Report report, PrintWriter err) {
        if (!isWorthKeeping(report)) {
            if (store.isPresent() || publisher.isPresent()) {
                err.println("Nothing was saved or published, so that an empty report replaces no good one.");
            }
            return;
        }
        store.ifPresent(snapshots ->
                err.println("Saved " + Printable.line(snapshots.save(report).toString())));
        publisher.ifPresent(target -> {
            target.publish(report);
            err.println("Published " + Amounts.count(report.models().size(), "row") + " for " + report.snapshotDate()
                    + " to " + Printable.line(String.valueOf(table)));
        });
    }

    private static boolean isWorthKeeping(Report report) {
        return !report.models().isEmpty();
    }
}
