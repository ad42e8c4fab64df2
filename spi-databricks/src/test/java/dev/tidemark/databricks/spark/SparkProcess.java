package dev.tidemark.databricks.spark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts Spark's Thrift server in a JVM of its own, with every port on loopback and every file in one folder. */
final class SparkProcess {
    static final String LOOPBACK = "127.0.0.1";

    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final List<String> OPENED_PACKAGES = List.of(
            "sun.nio.ch", "java.nio", "java.net", "sun.util.calendar", "java.lang.invoke", "java.lang", "java.util");
    private static final String LOGGING = """
        rootLogger.level = warn
        rootLogger.appenderRef.console.ref = console
        appender.console.type = Console
        appender.console.name = console
        appender.console.layout.type = PatternLayout
        appender.console.layout.pattern = %d %p %c{1}: %m%n%ex{3}
        """;

    private SparkProcess() {}

    /** Returns the server's port once it answers. */
    static int start() {
        try {
            List<Path> classPath = classPath();
            Path folder = Files.createTempDirectory("tidemark-spark");
            Path log = folder.resolve("server.log");
            int port = freePort();
            ProcessBuilder builder = new ProcessBuilder(command(classPath, folder, port))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            // Without this, Spark picks the machine's outside address.
            builder.environment().putAll(Map.of("SPARK_LOCAL_IP", LOOPBACK, "SPARK_LOCAL_HOSTNAME", "localhost"));
            Process server = builder.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, folder)));
            await(server, port, log);
            return port;
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("Cannot start Spark", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while Spark was starting", e);
        }
    }

    private static List<Path> classPath() throws URISyntaxException {
        List<Path> entries = new ArrayList<>(SparkJars.spark());
        entries.addAll(SparkJars.tableFormats());
        entries.add(Path.of(SparkServerMain.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()));
        return entries;
    }

    private static List<String> command(List<Path> classPath, Path folder, int port) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx3g",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=240m",
                "-XX:+UseSerialGC",
                "-Duser.timezone=UTC",
                "-Djava.io.tmpdir=" + folder,
                "-Dlog4j2.configurationFile=" + Files.writeString(folder.resolve("log4j2.properties"), LOGGING)));
        OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        settings(folder, port).forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.add("-cp");
        command.add(classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        command.add(SparkServerMain.class.getName());
        return command;
    }

    private static Map<String, Object> settings(Path folder, int port) {
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("spark.master", "local[2]");
        settings.put("spark.ui.enabled", false);
        settings.put("spark.driver.host", LOOPBACK);
        settings.put("spark.driver.bindAddress", LOOPBACK);
        // In HTTP mode the server ignores the bind host and listens on every interface.
        settings.put("hive.server2.transport.mode", "binary");
        settings.put("hive.server2.thrift.bind.host", LOOPBACK);
        settings.put("hive.server2.thrift.port", port);
        settings.put("hive.server2.webui.port", 0);
        settings.put("hive.server2.enable.doAs", false);
        settings.put("hive.exec.scratchdir", folder.resolve("scratch"));
        settings.put("spark.sql.catalogImplementation", "in-memory");
        settings.put("spark.sql.warehouse.dir", folder.resolve("warehouse"));
        settings.put("spark.sql.session.timeZone", "UTC");
        settings.put("spark.sql.shuffle.partitions", 1);
        settings.put("spark.sql.sources.default", "delta");
        settings.put("spark.databricks.delta.snapshotPartitions", 1);
        settings.put(
                "spark.sql.extensions",
                "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
        settings.put("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        for (String name : List.of("system", "analytics")) {
            String catalog = "spark.sql.catalog." + name;
            settings.put(catalog, "org.apache.iceberg.spark.SparkCatalog");
            settings.put(catalog + ".type", "hadoop");
            settings.put(catalog + ".warehouse", folder.resolve(name));
            settings.put(catalog + ".cache-enabled", false);
        }
        return settings;
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static void await(Process server, int port, Path log) throws IOException, InterruptedException {
        HiveDataSource dataSource = new HiveDataSource(port);
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (true) {
            try {
                dataSource.getConnection().close();
                return;
            } catch (SQLException notYet) {
                if (server.waitFor(1, TimeUnit.SECONDS) || System.nanoTime() - deadline > 0) {
                    server.destroyForcibly();
                    throw new IllegalStateException("Spark did not start:\n" + Files.readString(log), notYet);
                }
            }
        }
    }

    private static void stop(Process server, Path folder) {
        server.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
