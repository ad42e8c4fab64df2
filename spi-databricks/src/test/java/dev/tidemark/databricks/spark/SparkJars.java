package dev.tidemark.databricks.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the jars that Spark runs from. */
final class SparkJars {
    private SparkJars() {}

    /** Spark itself, from the pyspark package of the environment that {@code .ci/run} installs. */
    static List<Path> spark() {
        return in(
                Engines.folder().resolve("lib/python3.10/site-packages/pyspark/jars"),
                "Run .ci/install-engines, or set tidemark.engines.");
    }

    /** Delta and Iceberg, which the engines profile copies. */
    static List<Path> tableFormats() {
        return in(
                Path.of(System.getProperty("tidemark.root"), "spi-databricks/target/spark-jars"),
                "Build with -Pengines.");
    }

    private static List<Path> in(Path folder, String remedy) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new IllegalStateException("Spark needs the jars in " + folder + ". " + remedy, e);
        }
    }
}
