package dev.tidemark.cli;

import dev.tidemark.error.InvalidInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connects through a driver that the user supplies, which {@code DriverManager} would not accept from a loose jar. */
final class DriverDataSource implements DataSource {
    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w-]+:");

    private final Driver driver;
    private final String url;
    private final Properties properties;

    private DriverDataSource(Driver driver, String url, Properties properties) {
        this.driver = driver;
        this.url = url;
        this.properties = properties;
    }

    /** Finds the driver in these jars and folders or, when there are none, on the class path. */
    static DataSource of(String url, Properties properties, List<Path> jars) {
        // Messages give only the scheme, since the rest of a URL may hold a secret.
        Matcher scheme = SCHEME.matcher(url);
        if (!scheme.lookingAt()) {
            throw new InvalidInputException(
                    "--jdbc-url is not a JDBC URL. It starts like jdbc:snowflake:// or jdbc:databricks://.");
        }
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, classLoader(jars))) {
                if (driver.acceptsURL(url)) {
                    return new DriverDataSource(driver, url, properties);
                }
            }
        } catch (SQLException e) {
            throw new InvalidInputException("The driver rejects this " + scheme.group() + " URL. Check --jdbc-url.");
        } catch (ServiceConfigurationError | LinkageError e) {
            throw incomplete(e);
        }
        throw new InvalidInputException("No driver" + (jars.isEmpty() ? "" : " in " + jars) + " accepts this "
                + scheme.group() + " URL. Check the URL, and give the vendor's JDBC jar with --driver.");
    }

    private static InvalidInputException incomplete(Error error) {
        return new InvalidInputException(
                "The driver cannot be loaded (" + error + "). Give --driver the vendor's complete jar, not a thin one.",
                error);
    }

    private static ClassLoader classLoader(List<Path> jars) {
        if (jars.isEmpty()) {
            return DriverDataSource.class.getClassLoader();
        }
        List<URL> urls = new ArrayList<>();
        for (Path given : jars) {
            try (Stream<Path> files = Files.walk(given.toRealPath(), 1)) {
                for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                    urls.add(file.toUri().toURL());
                }
            } catch (IOException e) {
                throw new InvalidInputException(given + " is missing or cannot be read. Check --driver.", e);
            }
        }
        // Drivers bundle their own Jackson and logging, so they see none of our libraries.
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            Connection connection = driver.connect(url, (Properties) properties.clone());
            if (connection == null) {
                throw new SQLException("The driver does not accept the URL");
            }
            return connection;
        } catch (LinkageError e) {
            throw new SQLException(incomplete(e).getMessage(), e);
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("Credentials come from the connection properties");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) throws SQLException {
        throw new SQLFeatureNotSupportedException("Logging is set in the connection properties");
    }

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        throw new SQLFeatureNotSupportedException("The login timeout is set in the connection properties");
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return driver.getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("Not a " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
