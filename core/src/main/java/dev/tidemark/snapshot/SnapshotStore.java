package dev.tidemark.snapshot;

import dev.tidemark.error.CancelledException;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.internal.AtomicFiles;
import dev.tidemark.internal.InputFiles;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.report.Changes;
import dev.tidemark.report.Report;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder of one project's reports, one file for each {@code snapshot_date}, such as {@code 2026-03-01.json}. Any
 * number of threads and processes may use a folder at once: a reader sees a whole snapshot or none, and of two writers
 * of one day the later wins. Other files in the folder are ignored.
 */
public final class SnapshotStore {
    private static final Pattern SNAPSHOT_NAME = Pattern.compile("(\\d{4}-\\d{2}-\\d{2})\\.json");
    private static final Pattern DRAFT_NAME = Pattern.compile("\\.\\d{4}-\\d{2}-\\d{2}\\.[0-9a-f-]{36}\\.tmp");
    private static final Duration DRAFT_ABANDONED_AFTER = Duration.ofHours(1);

    private final Path folder;

    private SnapshotStore(Path folder) {
        this.folder = folder;
    }

    /**
     * The snapshots in this folder, which the first {@link #save} creates.
     *
     * @throws InvalidInputException if it is a file, or lies under one
     */
    public static SnapshotStore in(Path folder) {
        for (Path path = folder; path != null; path = path.getParent()) {
            if (Files.exists(path) && !Files.isDirectory(path)) {
                throw new InvalidInputException(path + " is a file. Name a folder for the snapshots.");
            }
        }
        return new SnapshotStore(folder);
    }

    /** The days that have a file, earliest first. */
    public List<LocalDate> dates() {
        try {
            return files().stream()
                    .flatMap(file -> dateOf(file).stream())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new InvalidInputException(
                    "Cannot list the snapshots in " + folder + " (" + InputFiles.reason(e)
                            + "). Check its permissions.",
                    e);
        }
    }

    /**
     * The report that was saved for this day, equal to the one given to {@link #save}; absent when there is no file.
     *
     * @throws InvalidInputException naming the file, if it is damaged or of a newer format
     */
    public Optional<Report> read(LocalDate date) {
        Path file = fileOf(date);
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        Report report = SnapshotReader.read(file);
        if (!report.snapshotDate().equals(date)) {
            throw new InvalidInputException(
                    file + " holds the snapshot of " + report.snapshotDate() + ". Rename it or move it away.");
        }
        return Optional.of(report);
    }

    /**
     * The report with its {@link Report#changes()} since the latest snapshot of an earlier day, if there is one. A
     * snapshot that cannot be used is passed over, and named in a {@code SNAPSHOT_SKIPPED} diagnostic.
     *
     * @throws InvalidInputException if rows were left out of the report
     */
    public Report compareWithLast(Report report) {
        requireWhole(report);
        Report.Builder compared = Report.builder().from(report);
        for (LocalDate date :
                new TreeSet<>(dates()).headSet(report.snapshotDate(), false).descendingSet()) {
            try {
                Optional<Report> earlier = readOfSameProject(date, report);
                if (earlier.isPresent()) {
                    return compared.changes(Changes.between(earlier.get(), report))
                            .build();
                }
            } catch (InvalidInputException e) {
                compared.addDiagnostics(Diagnostic.of(
                        "SNAPSHOT_SKIPPED", "A snapshot was passed over and left untouched. " + e.getMessage()));
            }
        }
        return compared.build();
    }

    /**
     * Stores the report under its date, atomically replacing that day's snapshot.
     *
     * @return the file
     * @throws InvalidInputException if rows were left out of the report, if the folder cannot be written, or if that
     *     day's file is damaged, of a newer format or of another project, in which case it is left untouched
     */
    public Path save(Report report) {
        requireWhole(report);
        LocalDate date = report.snapshotDate();
        try {
            readOfSameProject(date, report);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(
                    "The snapshot was not saved, and the one in its place was left untouched. " + e.getMessage(), e);
        }
        Path file = fileOf(date);
        try {
            replace(file, report);
        } catch (IOException e) {
            CancelledException.throwIfInterrupted();
            throw new InvalidInputException(
                    "Cannot write " + file + " (" + InputFiles.reason(e) + "). Check the space and permissions there.",
                    e);
        }
        deleteDraftsOlderThan(file);
        return file;
    }

    private void replace(Path file, Report report) throws IOException {
        Path draft =
                Files.createDirectories(folder).resolve("." + report.snapshotDate() + "." + UUID.randomUUID() + ".tmp");
        AtomicFiles.replace(file, draft, bytes -> {
            try (Writer out = new OutputStreamWriter(bytes, StandardCharsets.UTF_8)) {
                SnapshotWriter.write(report, out);
            }
        });
    }

    /** Clears up after killed writers, and spares a draft that another process may still be writing. */
    private void deleteDraftsOlderThan(Path justWritten) {
        try {
            Instant limit = Files.getLastModifiedTime(justWritten).toInstant().minus(DRAFT_ABANDONED_AFTER);
            for (Path file : files()) {
                if (DRAFT_NAME.matcher(String.valueOf(file.getFileName())).matches()
                        && Files.getLastModifiedTime(file).toInstant().isBefore(limit)) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            // The snapshot is saved, and the next save tries again.
        }
    }

    private Optional<Report> readOfSameProject(LocalDate date, Report report) {
        Optional<Report> stored = read(date);
        if (stored.isPresent() && !stored.get().projectName().equals(report.projectName())) {
            throw new InvalidInputException(
                    fileOf(date) + " is of the project " + stored.get().projectName() + ", not " + report.projectName()
                            + ". Give each project a folder of its own.");
        }
        return stored;
    }

    private static void requireWhole(Report report) {
        if (report.omittedModels() > 0) {
            throw new InvalidInputException(
                    "Rows were left out of this report. Snapshots take the whole one: select rows afterwards.");
        }
    }

    private Path fileOf(LocalDate date) {
        return folder.resolve(date + ".json");
    }

    private List<Path> files() throws IOException {
        if (Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static Optional<LocalDate> dateOf(Path file) {
        Matcher name = SNAPSHOT_NAME.matcher(String.valueOf(file.getFileName()));
        try {
            return name.matches() ? Optional.of(LocalDate.parse(name.group(1))) : Optional.empty();
        } catch (DateTimeParseException noSuchDay) {
            return Optional.empty();
        }
    }
}
