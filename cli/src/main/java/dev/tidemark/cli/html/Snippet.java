package dev.tidemark.cli.html;

import dev.tidemark.cli.view.DiffLine;
import dev.tidemark.format.Printable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Code with a copy button. */
record Snippet(String title, boolean open, String source, List<Line> lines) {
    /** One or more lines of a kind, with their line ends. */
    record Line(String kind, String text) {}

    static Snippet folded(String title, String code) {
        return new Snippet(title, false, code, List.of(new Line("", code)));
    }

    static Snippet patch(String patch) {
        List<Line> lines = Arrays.stream(patch.split("(?<=\n)"))
                .map(line -> new Line(DiffLine.kindOf(line).name().toLowerCase(Locale.ROOT), line))
                .toList();
        return new Snippet("Patch, for git apply", true, patch, lines);
    }

    /** What to copy when the page cannot show it exactly, as with the CRLF line ends that a patch must keep. */
    String exact() {
        return Printable.block(source).equals(source) ? "" : TableRow.percentEncoded(source);
    }
}
