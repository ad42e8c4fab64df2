package dev.tidemark.cli.view;

import dev.tidemark.format.Wording;
import dev.tidemark.report.Changes;
import dev.tidemark.report.ModelChange;
import java.util.List;
import java.util.stream.Stream;

/**
 * One line of what changed since the last snapshot.
 *
 * @param kind new, growing or gone
 * @param model the model's selector
 * @param text its figures then and now
 */
public record ChangeLine(String kind, String model, String text) {
    /** A line for each change. */
    public static List<ChangeLine> of(Changes changes) {
        return Stream.of(
                        of("new", changes.newCandidates()),
                        of("growing", changes.growingCandidates()),
                        of("gone", changes.goneCandidates()))
                .flatMap(lines -> lines)
                .toList();
    }

    private static Stream<ChangeLine> of(String kind, List<ModelChange> changes) {
        return changes.stream().map(change -> new ChangeLine(kind, change.selector(), Wording.change(change)));
    }
}
