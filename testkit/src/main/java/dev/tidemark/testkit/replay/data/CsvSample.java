package dev.tidemark.testkit.replay.data;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.internal.Cells;
import dev.tidemark.internal.CsvStart;
import dev.tidemark.internal.InputFiles;
import dev.tidemark.internal.InputLimits;
import dev.tidemark.internal.Phrases;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a table's CSV as people save it: any usual delimiter, titles above the header, empty rows, joined files. */
final class CsvSample {

    private final Path file;
    private final List<String> names;
    private final CsvStart start;
    private long line;

    private CsvSample(Path file, List<String> names, CsvStart start) {
        this.file = file;
        this.names = names;
        this.start = start;
    }

    static Sample read(Path file, List<String> names, int mostRows) throws IOException {
        try (InputStream in = InputFiles.open(file)) {
            Charset encoding = InputFiles.detectEncoding(in);
            CsvStart start = findHeader(new String(InputFiles.peek(in, CsvStart.HEAD_BYTES), encoding), names);
            // A lenient decoder would make one key of all those that differ only in an accent.
            return new CsvSample(file, names, start).read(new InputStreamReader(in, encoding.newDecoder()), mostRows);
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(file + " is not UTF-8 or UTF-16 text. Save it as CSV in UTF-8.", e);
        }
    }

    private static CsvStart findHeader(String head, List<String> names) {
        Set<String> known = names.stream().map(Cells::columnName).collect(Collectors.toSet());
        return CsvStart.find(
                head,
                cells -> cells.map(Cells::columnName)
                        .filter(known::contains)
                        .distinct()
                        .count(),
                known.size());
    }

    private Sample read(Reader text, int mostRows) throws IOException {
        try (CsvReader<CsvRecord> csv = start.records(text, /* spacesAroundQuotes= */ true)) {
            return new Sample(file, rows(csv.iterator(), mostRows), start.delimiter() == ';');
        } catch (UncheckedIOException e) {
            throw e.getCause() == null ? new IOException(e) : e.getCause();
        } catch (CsvParseException e) {
            if (e.getCause() instanceof InvalidInputException ours) {
                throw ours;
            }
            // The library's message may quote the input.
            throw new InvalidInputException(file + ", after line " + line
                    + ": the file is cut off inside quotes, has a stray quote, or is past the limits of "
                    + Phrases.count(InputLimits.COLUMNS, "column") + " and "
                    + Phrases.count(InputLimits.FIELD_CHARACTERS, "character") + " a field. " + Sample.EXPORT_AGAIN);
        }
    }

    private List<Sample.Row> rows(Iterator<CsvRecord> records, int mostRows) {
        List<String> header = records.hasNext() ? next(records) : List.of();
        List<Integer> positions = Sample.positions(file, names, header);
        // Spaces belong to a value, unless the header shows that they follow every delimiter.
        boolean padded = header.size() > 1 && header.stream().skip(1).allMatch(name -> name.startsWith(" "));
        List<Sample.Row> rows = new ArrayList<>();
        while (rows.size() < mostRows && records.hasNext()) {
            List<String> fields = next(records);
            if (width(fields) == 0 || repeats(header, fields)) {
                continue;
            }
            if (fields.size() < width(header) || width(fields) > header.size()) {
                throw new InvalidInputException(file + ", line " + line + ": the row has "
                        + Phrases.count(fields.size(), "field") + " and the header has " + header.size()
                        + ", so it is cut off, or a field that holds a delimiter is not quoted. "
                        + Sample.EXPORT_AGAIN);
            }
            List<@Nullable String> cells = new ArrayList<>();
            for (int at : positions) {
                String cell = at < 0 ? "" : padded ? fields.get(at).strip() : fields.get(at);
                cells.add(Cells.isNull(cell) ? null : cell);
            }
            rows.add(new Sample.Row("line " + line, cells));
        }
        return rows;
    }

    private List<String> next(Iterator<CsvRecord> records) {
        CsvRecord record = records.next();
        line = record.getStartingLineNumber() + start.linesAbove();
        return record.getFields();
    }

    private static boolean repeats(List<String> header, List<String> fields) {
        return header.size() > 1
                && fields.size() == header.size()
                && fields.subList(1, fields.size()).equals(header.subList(1, header.size()))
                && Cells.columnName(fields.get(0)).equals(Cells.columnName(header.get(0)));
    }

    /** The number of fields up to the last one that is not blank. */
    private static int width(List<String> fields) {
        int width = fields.size();
        while (width > 0 && fields.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }
}
