package dev.tidemark.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file so that a reader, a kill or a power cut finds either the old one or the whole new one. */
public final class AtomicFiles {
    private AtomicFiles() {}

    /** Writes a file's bytes, and may close the stream. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Writes the draft, which is in the file's folder, and renames it. A draft that exists keeps its permissions. */
    public static void replace(Path file, Path draft, Content content) throws IOException {
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                content.writeTo(out);
            }
            // Without this, a power cut could keep the rename and lose the contents.
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
