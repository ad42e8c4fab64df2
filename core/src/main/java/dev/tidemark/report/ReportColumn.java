package dev.tidemark.report;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** One column of the report as a flat table. JSON, CSV and published tables all take their columns from here. */
public final class ReportColumn {
    private final String name;
    private final ColumnType type;
    private final BiFunction<Report, ModelReport, Optional<?>> reader;

    ReportColumn(String name, ColumnType type, BiFunction<Report, ModelReport, Optional<?>> reader) {
        this.name = name;
        this.type = type;
        this.reader = reader;
    }

    /** Every column, in the order of the output. Later releases add columns at the end. */
    public static List<ReportColumn> all() {
        return Columns.ALL;
    }

    /** The name in lower case, such as {@code avg_bytes_scanned_gb}. It needs no quoting in SQL. */
    public String name() {
        return name;
    }

    /** The kind of its values. */
    public ColumnType type() {
        return type;
    }

    /** Its value for one row of the report, of the class that {@link #type()} names; absent where the output has null. */
    public Optional<Object> value(Report report, ModelReport row) {
        return reader.apply(report, row).map(Object.class::cast);
    }

    @Override
    public String toString() {
        return name;
    }
}
