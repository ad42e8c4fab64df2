package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tidemark.cli.files.Mutator;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.spi.Sources;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ConnectionOptionsTest {
    @TempDir
    Path folder;

    private static ConnectionOptions parse(Map<String, String> environment, String... arguments) {
        return CommandLine.populateCommand(new ConnectionOptions(environment), arguments);
    }

    @Test
    void theEnvironmentBeatsTheFileAndSecretsAreKnownFromEverywhere() throws IOException {
        Path file = Files.writeString(
                folder.resolve("db.properties"), "\uFEFFUser=zoë\r\nPWD=old\r\nOAuth2Secret=filed\r\n");

        ConnectionOptions options = parse(
                Map.of("TIDEMARK_JDBC_PWD", "new", "HOME", "/home"),
                "--jdbc-url=jdbc:x://host;token=inline",
                "--jdbc-properties=" + file,
                "--query-timeout=5",
                "--system-table=query_history=a.b.c");

        assertThat(options.properties())
                .containsOnly(entry("User", "zoë"), entry("PWD", "new"), entry("OAuth2Secret", "filed"));
        assertThat(options.liveOptions().secrets()).containsExactlyInAnyOrder("new", "filed", "inline");
        assertThat(options.liveOptions().queryTimeout()).hasSeconds(5);
        assertThat(options.liveOptions().tables()).containsOnly(entry("query_history", "a.b.c"));
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-16LE, true", "UTF-16LE, false", "UTF-16BE, true"})
    void theFileMayBeInAnyUsualEncoding(String encoding, boolean marked) throws IOException {
        String text = "# C:\\notes\r\n\r\n user = zoë\r\nkey: C:\\\\keys\\\\a.p8\r\npem=one\\n\\\r\n  two==\r\n";
        Path file = Files.writeString(
                folder.resolve("db.properties"), (marked ? "\uFEFF" : "") + text, Charset.forName(encoding));

        assertThat(parse(Map.of(), "--jdbc-properties=" + file).properties())
                .containsOnly(entry("user", "zoë"), entry("key", "C:\\keys\\a.p8"), entry("pem", "one\ntwo=="));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        private_key_file=C:\\temp\\hunter22.p8 | a single backslash would be lost
        password=hunter22\\user               | a single backslash would be lost
        password=hunter22é                    | not UTF-8
        hunter22                              | this is not a property
        export PASSWORD=hunter22              | this is not a property
        {"password": "hunter22"}              | this is not a property
        """)
    void aLineThatWouldBeMisreadIsNamedAndNotShown(String line, String cause) throws IOException {
        Path file =
                Files.writeString(folder.resolve("db.properties"), "user=ana\n" + line, StandardCharsets.ISO_8859_1);

        assertThatThrownBy(parse(Map.of(), "--jdbc-properties=" + file)::properties)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(file + ", line 2", cause)
                .hasMessageNotContaining("hunter22");
    }

    @Test
    void theSecretsOfAFileThatCanBeReadOnlyOnceAreStillMasked() throws IOException {
        Path file = Files.writeString(folder.resolve("pipe"), "password=hunter22");
        ConnectionOptions options = parse(Map.of(), "--jdbc-url=jdbc:duckdb:", "--jdbc-properties=" + file);

        options.dataSource();
        Files.writeString(file, "");

        assertThat(options.liveOptions().secrets()).containsExactly("hunter22");
    }

    @Test
    void anyDamageToTheFileGivesPropertiesOrOneClearError() throws IOException {
        Path file = Files.writeString(folder.resolve("db.properties"), "# mine\nuser=zo\\u00eb\nkey=a\\\\b\\\n c\n");

        new Mutator(7).check(file, 500, PropertiesFile::read);
    }

    @Test
    void loadsTheDriverFromAJarApartFromOurClasses() throws Exception {
        Path jar = Path.of(SoloDriver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String classFile = SoloDriver.class.getName().replace('.', '/') + ".class";
        try (java.util.zip.ZipOutputStream zip =
                new java.util.zip.ZipOutputStream(Files.newOutputStream(folder.resolve("solo.jar")))) {
            zip.putNextEntry(new java.util.zip.ZipEntry(classFile));
            Files.copy(jar.resolve(classFile), zip);
            zip.putNextEntry(new java.util.zip.ZipEntry("META-INF/services/java.sql.Driver"));
            zip.write(SoloDriver.class.getName().getBytes(StandardCharsets.UTF_8));
        }

        for (Path driver : List.of(folder, folder.resolve("solo.jar"))) {
            DataSource source = parse(
                            Map.of("TIDEMARK_JDBC_USER", "ana"), "--jdbc-url=jdbc:solo:x", "--driver=" + driver)
                    .dataSource();

            assertThatThrownBy(source::getConnection).hasMessage("ana through URLClassLoader");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --jdbc-url=jdbc:unknown://h;PWD=hunter22 | --slice-hours=1              | give the vendor's JDBC jar with --driver
        --jdbc-url=https://h?password=hunter22   | --slice-hours=1              | not a JDBC URL
        --jdbc-url=jdbc:duckdb:                  | --driver=absent.jar          | absent.jar is missing
        --jdbc-url=jdbc:duckdb:                  | --jdbc-properties=absent.txt | absent.txt does not exist
        --jdbc-url=jdbc:duckdb:                  | --query-timeout=0            | timeout must be more than zero
        --jdbc-url=jdbc:duckdb:                  | --slice-hours=0              | a minute or longer
        """)
    void badInputNamesTheRemedyAndNoSecret(String url, String option, String message) {
        ConnectionOptions options = parse(Map.of(), url, option);

        assertThatThrownBy(() -> Sources.named("snowflake").open(options.dataSource(), options.liveOptions()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter22");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--probe", "--cache=folder"})
    void whatNeedsAWarehouseIsRefusedWithoutOne(String option) {
        LiveHistoryOptions options = CommandLine.populateCommand(new LiveHistoryOptions(), option);

        assertThatThrownBy(() -> options.open(Sources.named("snowflake"))).hasMessageContaining("Give --jdbc-url");
    }
}
