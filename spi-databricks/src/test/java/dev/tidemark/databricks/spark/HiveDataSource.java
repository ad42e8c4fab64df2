package dev.tidemark.databricks.spark;

import java.io.PrintWriter;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;

/** Connects to a Thrift server on loopback through Spark's Hive driver, whose jars stay off the tests' class path. */
final class HiveDataSource implements DataSource {
    private static Driver driver;

    private final String url;

    HiveDataSource(int port) {
        this.url = "jdbc:hive2://" + SparkProcess.LOOPBACK + ":" + port + "/default";
    }

    String url() {
        return url;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Driver hive = driver();
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(hive.getClass().getClassLoader());
        try {
            return hive.connect(url, new Properties());
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    private static synchronized Driver driver() throws SQLException {
        if (driver == null) {
            try {
                List<URL> jars = new ArrayList<>();
                for (Path jar : SparkJars.spark()) {
                    jars.add(jar.toUri().toURL());
                }
                driver = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
                        .loadClass("org.apache.hive.jdbc.HiveDriver")
                        .asSubclass(Driver.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException | MalformedURLException e) {
                throw new SQLException("Cannot load Hive's driver from Spark's jars", e);
            }
        }
        return driver;
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    @Override
    public PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("Not a wrapper");
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
