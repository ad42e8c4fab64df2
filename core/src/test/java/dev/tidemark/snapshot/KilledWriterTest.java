package dev.tidemark.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import dev.tidemark.report.SampleReports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledWriterTest {
    /** Saves a large report over the earlier one. */
    static final class Saver {
        public static void main(String[] args) {
            SnapshotStore.in(Path.of(args[0])).save(large("later"));
        }
    }

    @Test
    void aKillDuringAWriteLeavesTheEarlierSnapshotWhole(@TempDir Path folder) throws Exception {
        SnapshotStore store = SnapshotStore.in(folder);
        Report earlier = SampleReports.full();

        // The kill can come just after the write has ended, and then there is another try.
        for (int attempt = 0; attempt < 5 && !hasPartlyWrittenDraft(folder); attempt++) {
            store.save(earlier);
            killWhileWriting(folder);
        }

        assertThat(hasPartlyWrittenDraft(folder)).isTrue();
        assertThat(store.dates()).containsExactly(earlier.snapshotDate());
        assertThat(store.read(earlier.snapshotDate())).contains(earlier);
    }

    private static void killWhileWriting(Path folder) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process saver = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Saver.class.getName(),
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            while (saver.isAlive() && !hasPartlyWrittenDraft(folder)) {
                Thread.sleep(1);
            }
        } finally {
            saver.destroyForcibly().waitFor();
        }
    }

    private static boolean hasPartlyWrittenDraft(Path folder) {
        return Arrays.stream(folder.toFile().listFiles())
                .anyMatch(file -> file.getName().endsWith(".tmp") && file.length() > 0);
    }

    private static Report large(String name) {
        ModelReport row = SampleReports.table(name, new double[60]).build();
        return SampleReports.report(Collections.nCopies(5000, row).toArray(ModelReport[]::new));
    }
}
