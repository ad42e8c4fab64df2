package dev.tidemark.cli;

import dev.tidemark.AnalysisOptions;
import dev.tidemark.ProgressListener;
import dev.tidemark.spi.QueryHistory;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Mixin;

/** All that {@code analyze} and {@code plan} read. */
final class AnalysisInputs {
    @Mixin
    final ProjectOptions project = new ProjectOptions();

    @Mixin
    private final ExportFileOptions exports = new ExportFileOptions();

    @Mixin
    private final WindowOptions window = new WindowOptions();

    @Mixin
    private final RuleOptions rules = new RuleOptions();

    @Mixin
    private final PriceOptions prices = new PriceOptions();

    @Mixin
    final LiveHistoryOptions live = new LiveHistoryOptions();

    AnalysisOptions options(ProgressListener progress) {
        return rules.addTo(window.options(project.projectFile()), project.projectFile())
                .prices(prices.prices())
                .probe(live.probe())
                .modelFiles(project.files())
                .progress(progress)
                .build();
    }

    /** The exported history if one is named, which leaves the connection to {@code --publish}; else the live one. */
    Optional<QueryHistory> history() {
        Optional<QueryHistory> exported = exports.open(project.source());
        if (exported.isPresent()) {
            live.refuseWithoutWarehouse("--history");
            return exported;
        }
        return live.open(project.source()).map(Function.identity());
    }
}
