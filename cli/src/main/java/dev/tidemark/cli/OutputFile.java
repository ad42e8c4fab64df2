package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.format.ReportWriter;
import dev.tidemark.report.Report;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.UUID;

/** The file that {@code --output} names. It is replaced whole or not at all. */
final class OutputFile {
    private final Path file;

    OutputFile(Path file) {
        this.file = file;
    }

    /** Fails now for what would otherwise fail after a long analysis. */
    void check() {
        if (Files.isDirectory(file)) {
            throw new InvalidInputException("--output " + file + " is a folder: name a file");
        }
        Path folder = folderOf(file);
        if (!Files.isDirectory(folder)) {
            throw new InvalidInputException(
                    "Cannot write --output " + file + ": there is no folder " + folder + ". Create it first");
        }
        if (!Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new InvalidInputException(
                    "Cannot write --output " + file + ": permission denied. Choose another place");
        }
    }

    void write(Report report, ReportWriter writer) {
        write(out -> writer.write(report, out));
    }

    void write(String text) {
        write(out -> out.write(text));
    }

    private void write(Content content) {
        try {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.isWritable(folderOf(file))) {
                replace(content);
            } else {
                // A link, a pipe or a device must be written through, and a new file has nothing to lose.
                writeTo(file, content);
            }
        } catch (IOException e) {
            throw new InvalidInputException(
                    "Cannot write --output " + file + " (" + e.getMessage()
                            + "): check the space and permissions there",
                    e);
        }
    }

    private void replace(Content content) throws IOException {
        Path draft = file.resolveSibling(".tidemark-" + UUID.randomUUID() + ".tmp");
        try {
            // Starting from a copy keeps the file's permissions.
            Files.copy(file, draft, StandardCopyOption.COPY_ATTRIBUTES);
            writeTo(draft, content);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void writeTo(Path target, Content content) throws IOException {
        try (Writer out =
                new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(target), StandardCharsets.UTF_8))) {
            content.writeTo(out);
        }
    }

    private interface Content {
        void writeTo(Writer out) throws IOException;
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }
}
