package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.cli.files.Mutator;
import dev.tidemark.error.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProjectFileTest {
    private static final String WITH_ALIASES = """
        name: shop
        target-path: "out"
        vars:
          days: &days [1, 2]
          shop: {again: *days}
        """;

    @TempDir
    Path folder;

    private Path saved(String yaml) throws IOException {
        return Files.writeString(folder.resolve("dbt_project.yml"), yaml);
    }

    @Test
    void aliasesAreFollowed() throws IOException {
        assertThat(ProjectFile.read(saved(WITH_ALIASES)).variables()).containsEntry("again", List.of(1, 2));
    }

    static Stream<Arguments> pastALimit() {
        return Stream.of(
                Arguments.of("inside its own anchor", "vars: {a: &a [*a]}"),
                Arguments.of("500,000 values", chain(60, "[*a%1$d, *a%1$d]") + "? *a60\n: 1"),
                Arguments.of("200 levels", chain(900, "[".repeat(50) + "*a%d" + "]".repeat(50))),
                Arguments.of("200 levels", "a: " + "[".repeat(100_000)),
                Arguments.of("3 MB", "#".repeat(3_000_001)),
                Arguments.of("target-path is not a path", "target-path: \"\\0\""));
    }

    private static String chain(int links, String ofThePrevious) {
        return IntStream.rangeClosed(1, links)
                .mapToObj(i -> "a" + i + ": &a" + i + " " + ofThePrevious.formatted(i - 1) + "\n")
                .collect(Collectors.joining("", "a0: &a0 [x]\n", ""));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pastALimit")
    void whatCouldNotBeUsedIsRefusedAtOnce(String cause, String yaml) throws IOException {
        Path file = saved(yaml);

        assertThatThrownBy(() -> ProjectFile.read(file).targetPath())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(file.toString(), cause);
    }

    @Test
    void anyDamageGivesSettingsOrOneClearError() throws IOException {
        new Mutator(7).check(saved(WITH_ALIASES), 1_000, file -> {
            ProjectFile project = ProjectFile.read(file);
            assertThat(project.variables().toString() + project.targetPath()).isNotEmpty();
        });
    }
}
