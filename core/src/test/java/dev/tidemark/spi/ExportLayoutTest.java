package dev.tidemark.spi;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class ExportLayoutTest {
    private final ExportLayout.Builder withoutBytes = ExportLayout.builder()
            .putColumns(ExportField.ID, List.of("id"))
            .putColumns(ExportField.TEXT, List.of("sql"))
            .putColumns(ExportField.START, List.of("started"))
            .putColumns(ExportField.STATUS, List.of("status"));

    @Test
    void aRequiredFieldNeedsAColumn() {
        assertRefused(withoutBytes.addSuccessStatuses("done"), "BYTES_SCANNED");
    }

    @Test
    void someStatusMustMeanSuccess() {
        assertRefused(withBytes("bytes"), "success");
    }

    @Test
    void aColumnInCapitalsWouldNeverMatch() {
        assertRefused(withBytes("BYTES").addSuccessStatuses("done"), "'BYTES'");
    }

    @Test
    void aStatusInCapitalsWouldNeverMatch() {
        assertRefused(withBytes("bytes").addSuccessStatuses("DONE"), "'DONE'");
    }

    private ExportLayout.Builder withBytes(String column) {
        return withoutBytes.putColumns(ExportField.BYTES_SCANNED, List.of(column));
    }

    private static void assertRefused(ExportLayout.Builder layout, String named) {
        assertThatIllegalArgumentException().isThrownBy(layout::build).withMessageContaining(named);
    }
}
