package dev.tidemark.format;

import static dev.tidemark.report.SampleReports.report;
import static dev.tidemark.report.SampleReports.table;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.tidemark.report.Report;
import dev.tidemark.report.ReportColumn;
import dev.tidemark.report.SampleReports;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReportTest {
    @Test
    void hasEveryColumnAndKeepsLineBreaksInsideCells() {
        List<NamedCsvRecord> rows = read(SampleReports.full());

        assertThat(rows).hasSize(6);
        assertThat(rows.get(1).getHeader())
                .isEqualTo(ReportColumn.all().stream().map(ReportColumn::name).toList());
        assertThat(rows.get(1).getFieldsAsMap())
                .containsEntry("snapshot_date", "2026-03-01")
                .containsEntry("first_seen", "2026-02-26T00:00:00Z")
                .containsEntry("score", "150")
                .containsEntry("is_candidate", "true")
                .containsEntry("suggested_incremental_strategy", "delete+insert")
                .containsEntry("unique_key_columns", "[\"orders_id\",\"line\"]")
                .containsEntry("incremental_filter_template", "{% if is_incremental() %}\nwhere true\n{% endif %}")
                .containsEntry("converted_at", "");
    }

    @Test
    void smallNumbersHaveNoExponent() {
        assertThat(read(report(table("tiny", 1.0 / (1 << 20)).build())).get(0).getField("score"))
                .isEqualTo("0.000000953674316406");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "-- note", "@sum(A1)", "\t1", "  =1", "\"=1", "\uFF1D1"})
    void aFormulaBecomesText(String name) {
        assertThat(nameAsWritten(name)).isEqualTo("'" + name);
    }

    @Test
    void soDoesOneThatAnotherSeparatorWouldSplitOff() {
        assertThat(nameAsWritten("a;=1+1\n@b\n-- a comment")).isEqualTo("a;'=1+1\n'@b\n-- a comment");
    }

    @Test
    void terminalEscapesAreSpelledOut() {
        assertThat(nameAsWritten("a\033[31m\rb")).isEqualTo("a\\u001b[31m\\u000db");
    }

    private static String nameAsWritten(String name) {
        return read(report(table(name, 1).build())).get(0).getField("model_name");
    }

    private static List<NamedCsvRecord> read(Report report) {
        return CsvReader.builder().ofNamedCsvRecord(ReportWriter.csv().text(report)).stream()
                .toList();
    }
}
