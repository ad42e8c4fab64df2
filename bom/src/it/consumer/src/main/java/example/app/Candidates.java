package example.app;

import dev.tidemark.AnalysisOptions;
import dev.tidemark.Tidemark;
import dev.tidemark.dbt.DbtArtifacts;
import dev.tidemark.dbt.DbtProject;
import dev.tidemark.format.ReportWriter;
import dev.tidemark.report.ModelReport;
import dev.tidemark.report.Report;
import dev.tidemark.spi.QueryHistory;
import dev.tidemark.spi.QueryHistorySource;
import dev.tidemark.spi.Sources;
import java.nio.file.Path;
import java.time.Clock;

/** Runs the main job on the manifest, catalog and history in a folder. */
public final class Candidates {
    private Candidates() {}

    public static void main(String[] args) {
        Report report = analyze(Path.of(args[0]));
        System.out.println(ReportWriter.json().text(report));
        System.out.println("sources "
                + Sources.installed(Candidates.class.getClassLoader()).stream()
                        .map(QueryHistorySource::name)
                        .toList()
                + "; candidates "
                + report.candidates().stream().map(ModelReport::modelName).toList());
    }

    public static Report analyze(Path folder) {
        DbtProject project = DbtArtifacts.read(folder.resolve("manifest.json"), folder.resolve("catalog.json"));
        QueryHistory history = Sources.forProject(project).openExports(folder.resolve("history.csv"));
        return Tidemark.analyze(project, history, AnalysisOptions.now(Clock.systemUTC()));
    }
}
