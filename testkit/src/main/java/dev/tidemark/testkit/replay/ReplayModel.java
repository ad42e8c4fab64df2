package dev.tidemark.testkit.replay;

import dev.tidemark.model.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** A dbt model to run. */
@Value.Immutable
public interface ReplayModel {
    /** The name that {@code ref} takes. */
    String name();

    /** The model's file: SQL in the warehouse's dialect, with Jinja. */
    String sql();

    /** Config from outside the file, such as {@code dbt_project.yml}. The file's own {@code config} wins over it. */
    Map<String, Object> config();

    /** The values that {@code var} gives: text, numbers, booleans, and lists and maps of those. */
    Map<String, Object> vars();

    /** Definitions of macros, as Jinja, that the model may call. */
    List<String> macros();

    /** The value of {@code target.name}. Without it, a model that reads {@code target} is refused. */
    Optional<String> target();

    /** Its name in SQL. By default its schema is {@code analytics}. */
    @Value.Default
    default Relation relation() {
        return Relation.of(Project.DEFAULT_SCHEMA, name());
    }

    /** The file to rebuild from for a comparison, such as the table model that this one replaces. By default its own. */
    Optional<String> rebuildSql();

    /** A model with no config but that in its file. */
    static ReplayModel of(String name, String sql) {
        return builder().name(name).sql(sql).build();
    }

    /** Starts an empty builder. */
    static Builder builder() {
        return new Builder();
    }

    /** Has a setter for each accessor, and {@code from} to copy an existing value. */
    final class Builder extends ImmutableReplayModel.Builder {
        Builder() {}
    }
}
