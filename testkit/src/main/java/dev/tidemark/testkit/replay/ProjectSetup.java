package dev.tidemark.testkit.replay;

import dev.tidemark.dbt.DbtProject;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.model.DbtAdapter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** All that the replays of a project's models share. */
@Value.Immutable
interface ProjectSetup {
    DbtProject project();

    Dialect dialect();

    Optional<Path> data();

    Map<String, Object> vars();

    Optional<String> target();

    @Value.Default
    default long seed() {
        return 1;
    }

    default ImmutableReplaySetup.Builder replayOf(ReplayModel model, List<Input> inputs) {
        DbtAdapter adapter = project()
                .adapterType()
                .filter(dialect().adapterTypes()::contains)
                .map(DbtAdapter::of)
                .orElseGet(() -> Sandbox.ownAdapter(dialect()));
        return ImmutableReplaySetup.builder()
                .dialect(dialect())
                .adapter(adapter)
                .seed(seed())
                .model(model)
                .inputs(inputs);
    }
}
