package dev.tidemark.dbt;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.internal.Phrases;
import dev.tidemark.model.Diagnostic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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
        return withGaps(ManifestReader.read(manifest));
    }

    /**
     * The project in a {@code manifest.json}, with the columns, types and clustering of a {@code catalog.json}.
     *
     * @throws InvalidInputException if either file is missing, cut off, or another artifact
     */
    public static DbtProject read(Path manifest, Path catalog) {
        return withGaps(CatalogReader.addTo(ManifestReader.read(manifest), catalog));
    }

    /** What the project's table and incremental models lack: {@code NO_COLUMNS} and {@code NO_COMPILED_SQL}. */
    public static List<Diagnostic> gaps(DbtProject project) {
        List<String> withoutColumns = new ArrayList<>();
        List<String> withoutSql = new ArrayList<>();
        for (DbtNode model : project.models()) {
            if (model.isModel("table") || model.isModel("incremental")) {
                if (model.columnOrigin() != ColumnOrigin.CATALOG) {
                    withoutColumns.add(model.selector());
                }
                if (model.compiledCode().isEmpty() && model.language().equals("sql")) {
                    withoutSql.add(model.selector());
                }
            }
        }
        List<Diagnostic> gaps = new ArrayList<>();
        if (!withoutColumns.isEmpty()) {
            gaps.add(
                    Diagnostic.of(
                            "NO_COLUMNS",
                            "No catalog gives the columns of " + Phrases.count(withoutColumns.size(), "model") + " ("
                                    + Phrases.some(withoutColumns)
                                    + "), so only the columns and types that the project declares or its SQL shows are"
                                    + " known. Give the catalog.json of a `dbt docs generate` that ran after they were built."));
        }
        if (!withoutSql.isEmpty()) {
            gaps.add(Diagnostic.of(
                    "NO_COMPILED_SQL",
                    "The manifest has no compiled SQL for " + Phrases.count(withoutSql.size(), "model") + " ("
                            + Phrases.some(withoutSql)
                            + "), so whether converting is safe is unknown. Use the manifest that `dbt"
                            + " compile` writes."));
        }
        return gaps;
    }

    private static DbtProject withGaps(DbtProject project) {
        return DbtProject.builder()
                .from(project)
                .addAllDiagnostics(gaps(project))
                .build();
    }
}
