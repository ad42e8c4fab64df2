package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.spi.LiveOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How to reach a warehouse. */
final class ConnectionOptions {
    private static final String VARIABLE_PREFIX = "TIDEMARK_JDBC_";

    @Option(
            names = "--jdbc-url",
            paramLabel = "URL",
            description = "The warehouse to connect to. Each variable TIDEMARK_JDBC_<NAME>, such as"
                    + " TIDEMARK_JDBC_PASSWORD, sets the connection property <name>.")
    private @Nullable String url;

    @Option(
            names = "--driver",
            paramLabel = "JAR",
            description = "The vendor's JDBC driver: a jar, or a folder of jars. May be repeated.")
    private List<Path> drivers = new ArrayList<>();

    @Option(
            names = "--jdbc-properties",
            paramLabel = "FILE",
            description = "A file of connection properties, with a name=value on each line.")
    private @Nullable Path propertiesFile;

    @Option(
            names = "--query-timeout",
            paramLabel = "SECONDS",
            description = "Cancel a query that takes longer. Default: 600.")
    private @Nullable Integer timeoutSeconds;

    @Option(
            names = "--slice-hours",
            paramLabel = "HOURS",
            description = "How much of the history one query reads. Default: 168.")
    private @Nullable Integer sliceHours;

    @Mixin
    private TableOptions tables = new TableOptions();

    private final Map<String, String> environment;
    private @Nullable Map<String, String> filed;

    ConnectionOptions() {
        this(System.getenv());
    }

    ConnectionOptions(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Whether a warehouse was named. */
    boolean isGiven() {
        return url != null;
    }

    /** Opens a new connection for each call. Its errors may hold secrets until {@link #liveOptions()} masks them. */
    DataSource dataSource() {
        return DriverDataSource.of(requiredUrl(), properties(), drivers);
    }

    LiveOptions liveOptions() {
        LiveOptions.Builder options = LiveOptions.builder()
                .from(tables.liveOptions())
                .secrets(LiveOptions.secretsIn(requiredUrl(), properties()));
        if (timeoutSeconds != null) {
            options.queryTimeout(Duration.ofSeconds(timeoutSeconds));
        }
        if (sliceHours != null) {
            options.slice(Duration.ofHours(sliceHours));
        }
        return options.build();
    }

    private String requiredUrl() {
        if (url == null) {
            throw new InvalidInputException("No warehouse to connect to. Give its address with --jdbc-url.");
        }
        return url;
    }

    /** The file's properties and the environment's, which win. Both vendors' drivers ignore the case of a name. */
    Properties properties() {
        Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        // The file may be a pipe from a secret store, which gives its text only once.
        if (filed == null) {
            filed = propertiesFile == null ? Map.of() : PropertiesFile.read(propertiesFile);
        }
        merged.putAll(filed);
        environment.forEach((name, value) -> {
            if (name.startsWith(VARIABLE_PREFIX)) {
                merged.put(name.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT), value);
            }
        });
        Properties properties = new Properties();
        merged.forEach(properties::setProperty);
        return properties;
    }
}
