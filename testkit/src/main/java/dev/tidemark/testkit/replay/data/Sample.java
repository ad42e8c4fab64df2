package dev.tidemark.testkit.replay.data;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.internal.Cells;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of a data file, in the columns of its input.
 *
 * @param mayHaveDecimalCommas whether the file looks like one from where a dot groups thousands
 */
record Sample(Path file, List<Row> rows, boolean mayHaveDecimalCommas) {
    static final String EXPORT_AGAIN = "Export the table again, with a header.";

    /** The cells of one row, and how a message names it, such as {@code line 3}. */
    record Row(String place, List<@Nullable String> cells) {}

    /** Where the header has each name, or -1. */
    static List<Integer> positions(Path file, List<String> names, List<String> header) {
        List<String> plain = header.stream().map(Cells::columnName).toList();
        List<Integer> positions = new ArrayList<>();
        for (String name : names) {
            boolean exact = header.contains(name);
            List<String> written = exact ? header : plain;
            String sought = exact ? name : Cells.columnName(name);
            if (written.indexOf(sought) != written.lastIndexOf(sought)) {
                throw new InvalidInputException(file + " has two columns named " + name + ". Remove one.");
            }
            positions.add(written.indexOf(sought));
        }
        if (positions.stream().allMatch(position -> position < 0)) {
            throw new InvalidInputException(
                    file + " has none of its table's columns. Start it with a header that names them, such as "
                            + names.get(0) + ".");
        }
        return positions;
    }
}
