package dev.tidemark.snapshot;

import static dev.tidemark.report.SampleReports.daysEarlier;
import static dev.tidemark.report.SampleReports.report;
import static dev.tidemark.report.SampleReports.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.format.ReportWriter;
import dev.tidemark.report.Changes;
import dev.tidemark.report.ModelChange;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import dev.tidemark.report.RowSelection;
import dev.tidemark.report.SampleReports;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.OptionalInt;
import java.util.Random;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotStoreTest {
    private static final LocalDate TODAY = LocalDate.of(2026, 3, 1);

    @TempDir
    Path folder;

    private SnapshotStore store;

    @BeforeEach
    void openStore() {
        store = SnapshotStore.in(folder);
    }

    @Test
    void isNamedByItsDateAndReadsBackEqual() {
        Path file = store.save(SampleReports.full());

        assertThat(file).isEqualTo(folder.resolve("2026-03-01.json"));
        assertThat(store.read(TODAY)).contains(SampleReports.full());
        assertThat(store.read(TODAY.minusDays(1))).isEmpty();
    }

    @Test
    void aReportWithoutHistoryReadsBackEqual() {
        Report planned = Report.builder()
                .from(report(table("orders").build()))
                .lookbackDays(OptionalInt.empty())
                .build();

        store.save(planned);

        assertThat(store.read(TODAY)).contains(planned);
    }

    @Test
    void theSameDayIsReplaced() {
        store.save(report(table("first", 1).build()));
        store.save(report(table("second", 1).build()));

        assertThat(folder.toFile().list()).containsExactly("2026-03-01.json");
        assertThat(store.read(TODAY).orElseThrow().models())
                .extracting(ModelReport::modelName)
                .containsExactly("second");
    }

    @Test
    void comparesWithTheLatestEarlierDaySoThatARerunSaysTheSame() {
        Report today = report(table("orders", 1).build(), table("lines", 1).build());
        store.save(daysEarlier(9, report()));
        store.save(daysEarlier(2, report(table("orders", 1).build())));
        store.save(today);
        store.save(daysEarlier(-1, report()));

        Changes changes = store.compareWithLast(today).changes().orElseThrow();

        assertThat(changes.since()).isEqualTo("2026-02-27");
        assertThat(changes.newCandidates()).extracting(ModelChange::selector).containsExactly("lines");
    }

    @Test
    void theFirstReportHasNothingToCompareWithAndCreatesTheFolder() {
        SnapshotStore fresh = SnapshotStore.in(folder.resolve("not/yet"));

        assertThat(fresh.compareWithLast(report()).changes()).isEmpty();
        assertThat(fresh.save(report())).exists();
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault("is damaged: it holds no JSON object", text -> ""),
                fault("is damaged: runs is not a value that this release knows", text -> text.replace("REBUILD", "x")),
                fault("is damaged: as_of is not an ISO time", text -> text.replace("\"as_of\": \"", "\"as_of\": \"x")),
                fault("is damaged: more follows its end", text -> text + text),
                fault("is damaged: format_version is missing", text -> "{}"),
                fault(
                        "is damaged: run_count is not a whole number",
                        text -> text.replace("\"run_count\": 3", "\"run_count\": \"3\"")),
                fault("is damaged: models is missing", text -> text.replace("\"models\":", "\"rows\":")),
                fault("has format version 2", text -> "{\"format_version\": 2, \"models\": [1]}"),
                fault("is of the project other", text -> text.replace("\"shop\"", "\"other\"")),
                fault("holds the snapshot of 2025-", text -> text.replace("\"as_of\": \"2026", "\"as_of\": \"2025")));
    }

    private static Arguments fault(String message, UnaryOperator<String> damage) {
        return Arguments.of(message, damage);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void anUnusableSnapshotIsNamedAndLeftUntouched(String message, UnaryOperator<String> damage) throws IOException {
        store.save(daysEarlier(5, report()));
        Path file = store.save(SampleReports.full());
        String damaged = damage.apply(Files.readString(file));
        Files.writeString(file, damaged);

        assertThatThrownBy(() -> store.save(report()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(file + " " + message);
        Report tomorrow = store.compareWithLast(daysEarlier(-1, report()));

        assertThat(tomorrow.changes().orElseThrow().since()).isEqualTo("2026-02-24");
        assertThat(tomorrow.diagnostics()).singleElement().satisfies(diagnostic -> {
            assertThat(diagnostic.code()).isEqualTo("SNAPSHOT_SKIPPED");
            assertThat(diagnostic.message()).contains(file + " " + message);
        });
        assertThat(Files.readString(file)).isEqualTo(damaged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsWhatGitOrAnEditorSavedAgain(String encoding) throws IOException {
        Path file = store.save(SampleReports.full());
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"), Charset.forName(encoding));

        assertThat(store.read(TODAY)).contains(SampleReports.full());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"format_version": 1, "models": [   | 1   | cut off
        <<<<<<< HEAD                        | 1   | not valid JSON
        {"a":                               | 201 | past the limits of 200 levels
        """)
    void whatIsNoJsonIsNamedWithItsLine(String text, int times, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("2026-03-01.json"), text.repeat(times));

        assertThatThrownBy(() -> store.read(TODAY))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(file + ", line 1", cause, "Restore it");
    }

    @Test
    void aFolderInPlaceOfASnapshotIsNamedInPlainWords() throws IOException {
        Path file = Files.createDirectory(folder.resolve("2026-03-01.json"));

        assertThatThrownBy(() -> store.save(report()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(file.toString())
                .hasMessageNotContaining("Exception");
    }

    @Test
    void halfACharacterInAModelDoesNotStopTheSave() {
        store.save(report(table("orders", 1).addStrategyNotes("cut \uD83D").build()));

        assertThat(store.read(TODAY)).isPresent();
    }

    @Test
    void anyDamageGivesAReportOrOneClearError() throws IOException {
        Path file = store.save(SampleReports.full());
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(6);
        int refused = 0;
        for (int i = 0; i < 300; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) "0-\"}]e,x\0".charAt(random.nextInt(9));
            Files.write(file, damaged);
            try {
                store.read(TODAY).ifPresent(ReportWriter.markdown()::text);
            } catch (InvalidInputException e) {
                assertThat(e).hasMessageContaining(file.toString());
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(100);
    }

    @Test
    void aReportWithRowsLeftOutIsRefused() {
        Report top = RowSelection.builder().top(1).build().apply(SampleReports.full());

        assertThatThrownBy(() -> store.save(top))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("whole");
    }

    @Test
    void clearsUpOnlyItsOwnAbandonedDrafts() throws IOException {
        Path abandoned = Files.createFile(folder.resolve(".2026-02-01." + UUID.randomUUID() + ".tmp"));
        Path inUse = Files.createFile(folder.resolve(".2026-03-01." + UUID.randomUUID() + ".tmp"));
        Path foreign = Files.createFile(folder.resolve("2026-13-45.json"));
        Files.setLastModifiedTime(abandoned, FileTime.fromMillis(0));
        Files.setLastModifiedTime(foreign, FileTime.fromMillis(0));

        store.save(report());

        assertThat(abandoned).doesNotExist();
        assertThat(inUse).exists();
        assertThat(foreign).exists();
        assertThat(store.dates()).containsExactly(TODAY);
    }
}
