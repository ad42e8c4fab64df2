package dev.tidemark.dbt;

import dev.tidemark.error.InvalidInputException;
import java.nio.file.Path;

/**
 * Reads dbt's artifacts one node at a time, so memory follows what is kept and not the file's size. Manifest schemas v6
 * to v12 are known; any other loads with an {@code UNKNOWN_SCHEMA_VERSION} diagnostic. Unknown fields are ignored.
 */
public final class DbtArtifacts {
    private DbtArtifacts() {}

    /**
     * The project in a {@code manifest.json}, with the columns that its YAML declares.
     *
     * @throws InvalidInputException if the file is missing, cut off, or not a manifest
     */
    public static DbtProject read(Path manifest) {
        return ManifestReader.read(manifest);
    }

    /**
     * The project in a {@code manifest.json}, with the columns, types and clustering of a {@code catalog.json}.
     *
     * @throws InvalidInputException if either file is missing, cut off, or another artifact
     */
    public static DbtProject read(Path manifest, Path catalog) {
        return CatalogReader.addTo(ManifestReader.read(manifest), catalog);
    }
}
