package dev.tidemark;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.internal.Phrases;
import dev.tidemark.internal.Units;
import dev.tidemark.model.ModelRun;
import dev.tidemark.report.RunStats;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Sums up a model's runs, and says whether they make it worth converting. */
final class Candidacy {
    private Candidacy() {}

    static Optional<RunStats> stats(List<ModelRun> runs, AnalysisOptions options) {
        if (runs.isEmpty()) {
            return Optional.empty();
        }
        double bytes = 0;
        Duration time = Duration.ZERO;
        for (ModelRun run : runs) {
            bytes += (double) run.bytesScanned();
            time = time.plus(run.executionTime());
        }
        return Optional.of(RunStats.builder()
                .runCount(runs.size())
                .firstSeen(runs.get(0).start())
                .lastSeen(runs.get(runs.size() - 1).start())
                .totalBytesScannedGb(bytes / Units.BYTES_PER_GB)
                .totalExecutionTime(time)
                .estimatedMonthlyRuns(runs.size() * Units.DAYS_PER_MONTH / options.lookbackDays())
                .build());
    }

    static boolean isCandidate(DbtNode model, Optional<RunStats> stats, AnalysisOptions options) {
        return model.isModel("table")
                && stats.isPresent()
                && stats.get().avgBytesScannedGb() >= options.minAvgGb()
                && stats.get().runCount() >= options.minRuns();
    }

    static String reason(RunStats stats, AnalysisOptions options) {
        BigDecimal average = BigDecimal.valueOf(stats.avgBytesScannedGb());
        int decimals = Math.max(2, average.scale() - average.precision() + 1);
        return "It scans " + average.setScale(decimals, RoundingMode.HALF_UP).toPlainString()
                + " GB on average and was rebuilt in " + Phrases.count(stats.runCount(), "run") + " over the last "
                + Phrases.count(options.lookbackDays(), "day") + ".";
    }
}
