package dev.tidemark.plan;

import dev.tidemark.dbt.DbtNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** Model files under a project's folder. */
final class ProjectFolder implements ModelFiles {
    private static final long MAX_BYTES = 16L << 20;

    private final Path root;

    ProjectFolder(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public Optional<String> read(DbtNode model) {
        return model.path().flatMap(this::read);
    }

    private Optional<String> read(String path) {
        try {
            Path file = root.resolve(path).normalize();
            if (!file.startsWith(root) || !Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
                return Optional.empty();
            }
            return Optional.of(Files.readString(file));
        } catch (IOException | InvalidPathException e) {
            // The manifest's copy serves instead.
            return Optional.empty();
        }
    }
}
