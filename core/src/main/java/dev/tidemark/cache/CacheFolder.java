package dev.tidemark.cache;

import dev.tidemark.error.CancelledException;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.internal.AtomicFiles;
import dev.tidemark.internal.InputFiles;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.spi.HistorySink;
import dev.tidemark.spi.HistoryStamp;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The days of one scope, a file each. A file appears by a rename and never changes, and two writers of a day write the
 * same rows, so no lock is needed and a kill can leave only a temporary file.
 */
final class CacheFolder {
    private static final Duration KEEP_UNUSED = Duration.ofDays(30);
    private static final int SCOPE_BYTES = 16;
    private static final String PREFIX = "v" + DayFormat.VERSION + "-";
    private static final String SUFFIX = ".jsonl.gz";
    private static final Pattern OUR_FOLDER = Pattern.compile(PREFIX + "[0-9a-f]{" + 2 * SCOPE_BYTES + "}");
    private static final Pattern OUR_FILE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(\\.jsonl\\.gz|\\.\\d+\\.tmp)");

    private final Path root;
    private final String scope;
    private final Instant now;

    private CacheFolder(Path root, String scope, Instant now) {
        this.root = root;
        this.scope = scope;
        this.now = now;
    }

    static CacheFolder open(Path root, HistoryStamp stamp) {
        CacheFolder folder = new CacheFolder(root, digest(stamp.scope()), stamp.now());
        try {
            Files.createDirectories(folder.directory());
        } catch (IOException e) {
            throw new InvalidInputException(
                    "Cannot use " + root + " as a cache: it is not a folder that can be written to. Name another.", e);
        }
        return folder;
    }

    /** The stored day; or else the day as {@code fetch} gives it, which is then stored. */
    CachedDay day(LocalDate date, Consumer<HistorySink> fetch, Consumer<Diagnostic> remarks) {
        Path file = directory().resolve(date + SUFFIX);
        try (InputStream in = InputFiles.open(file)) {
            CachedDay stored = DayFormat.read(in, scope, date);
            markUsed(file);
            return stored;
        } catch (NoSuchFileException e) {
            // The usual way to learn that a day is missing, and free of a race with another run's clean-up.
        } catch (IOException | InvalidInputException e) {
            remarks.accept(Diagnostic.of(
                    "CACHE_DAMAGED", file + " could not be used, so that day was read from the warehouse again."));
        }
        CachedDay fetched = CachedDay.empty();
        fetch.accept(fetched);
        try {
            store(file, date, fetched);
        } catch (IOException e) {
            CancelledException.throwIfInterrupted();
            remarks.accept(Diagnostic.of(
                    "CACHE_UNUSED",
                    "Some days could not be stored in " + root + ". Check its permissions and the free space."));
        }
        return fetched;
    }

    private void store(Path file, LocalDate date, CachedDay day) throws IOException {
        // A temporary file is readable by its owner alone, and the rename keeps that.
        Path temporary = Files.createTempFile(Files.createDirectories(directory()), date + ".", ".tmp");
        AtomicFiles.replace(file, temporary, out -> DayFormat.write(out, scope, date, day));
        markUsed(file);
    }

    private void markUsed(Path file) {
        try {
            Files.setLastModifiedTime(file, FileTime.from(now));
        } catch (IOException e) {
            // A cache that can only be read is still of use.
        }
    }

    /** Deletes what earlier manifests, windows and killed runs left, and nothing that is not named like ours. */
    void deleteUnused() {
        try {
            for (Path directory : list(root, OUR_FOLDER)) {
                boolean deleted = false;
                for (Path file : list(directory, OUR_FILE)) {
                    if (Files.getLastModifiedTime(file).toInstant().isBefore(now.minus(KEEP_UNUSED))) {
                        deleted |= Files.deleteIfExists(file);
                    }
                }
                if (deleted && list(directory, Pattern.compile(".*")).isEmpty()) {
                    Files.deleteIfExists(directory);
                }
            }
        } catch (IOException | UncheckedIOException e) {
            // Another run is at work in the folder; the next one tidies it.
        }
    }

    private static List<Path> list(Path directory, Pattern name) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry ->
                            name.matcher(entry.getFileName().toString()).matches())
                    .toList();
        }
    }

    private Path directory() {
        return root.resolve(PREFIX + scope);
    }

    private static String digest(String text) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, SCOPE_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
