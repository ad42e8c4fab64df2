package dev.tidemark.databricks.spark;

import java.nio.file.Path;

/** The conda environment that {@code .ci/install-engines} makes. */
public final class Engines {
    private Engines() {}

    /** Its folder, which the system property {@code tidemark.engines} can move. */
    public static Path folder() {
        return Path.of(
                System.getProperty("tidemark.engines", System.getProperty("user.home") + "/.cache/tidemark/engines"));
    }
}
