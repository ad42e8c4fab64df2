package dev.tidemark.databricks.spark;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** The entry point of Spark's own JVM, which ends when the JVM that started it does, even if that one is killed. */
final class SparkServerMain {
    private SparkServerMain() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        Thread watchdog = new Thread(SparkServerMain::haltWhenInputEnds, "parent-watchdog");
        watchdog.setDaemon(true);
        watchdog.start();
        Class.forName("org.apache.spark.sql.hive.thriftserver.HiveThriftServer2")
                .getMethod("main", String[].class)
                .invoke(null, (Object) args);
    }

    private static void haltWhenInputEnds() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
