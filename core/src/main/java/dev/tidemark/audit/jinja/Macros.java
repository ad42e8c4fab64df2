package dev.tidemark.audit.jinja;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.DbtProject;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a project's macros as a model of one package sees them. */
record Macros(DbtProject project, DbtNode model) {
    /** The source of the macro called by this name, which may start with its package. */
    Optional<String> find(String name) {
        return Stream.of(name, model.packageName() + "." + name, project.name() + "." + name)
                .map(qualified -> project.macros().get("macro." + qualified))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The source of the macro that {@code adapter.dispatch} picks. */
    Optional<String> implementation(String name) {
        return Stream.concat(project.adapterType().stream(), Stream.of("default"))
                .map(prefix -> prefix + "__" + name)
                .flatMap(full -> find(full).or(() -> inAnyPackage(full)).stream())
                .findFirst();
    }

    private Optional<String> inAnyPackage(String name) {
        String suffix = "." + name;
        return project.macros().entrySet().stream()
                .filter(macro -> macro.getKey().endsWith(suffix))
                .min(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue);
    }
}
