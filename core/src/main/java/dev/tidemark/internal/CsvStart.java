package dev.tidemark.internal;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a saved CSV's header is, below any titles, and which delimiter it has.
 *
 * @param offset the characters before the header
 */
public record CsvStart(int offset, int linesAbove, char delimiter) {
    /** How much of a file's start is searched for its header. */
    public static final int HEAD_BYTES = 60_000;

    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern LINE = Pattern.compile("([^\r\n]*)(?:\r\n|\r|\n|$)");

    /** The first line with the most known columns among its cells. The search ends at a line that has enough. */
    public static CsvStart find(String head, ToLongFunction<Stream<String>> knownColumns, int enough) {
        CsvStart best = new CsvStart(0, 0, ',');
        long most = 0;
        Matcher line = LINE.matcher(head);
        for (int number = 0; most < enough && line.find(); number++) {
            for (char candidate : DELIMITERS) {
                long known = knownColumns.applyAsLong(
                        Arrays.stream(line.group(1).split("\\" + candidate, InputLimits.COLUMNS)));
                if (known > most) {
                    most = known;
                    best = new CsvStart(line.start(), number, candidate);
                }
            }
        }
        return best;
    }

    /** The text's records from the header on, within the {@link InputLimits}. They may differ in length. */
    public CsvReader<CsvRecord> records(Reader text, boolean spacesAroundQuotes) throws IOException {
        if (text.skip(offset) < offset) {
            throw new IOException("it changed while it was read");
        }
        CsvRecordHandler limits = CsvRecordHandler.of(handler -> handler.maxFields(InputLimits.COLUMNS)
                .maxRecordSize(2 * InputLimits.FIELD_CHARACTERS)
                .maxFieldSize(InputLimits.FIELD_CHARACTERS));
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(spacesAroundQuotes)
                .maxBufferSize(InputLimits.FIELD_CHARACTERS)
                .build(limits, text);
    }
}
