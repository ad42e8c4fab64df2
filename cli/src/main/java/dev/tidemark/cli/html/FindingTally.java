package dev.tidemark.cli.html;

import dev.tidemark.plan.Finding;
import dev.tidemark.report.Report;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How many models have each finding, most common first. */
record FindingTally(String heading, List<Tally> counts) {
    static List<FindingTally> of(Report report) {
        // A plan's first finding is its reason; those after it may be only advice.
        Stream<String> obstacles = report.models().stream()
                .filter(row -> !row.isConvertible())
                .flatMap(row -> row.plan().stream())
                .flatMap(plan -> plan.findings().stream().limit(1))
                .map(Finding::code);
        Stream<String> faults = report.models().stream()
                .flatMap(row -> row.audit().stream().map(Finding::code).distinct());
        return Stream.of(
                        of("Why tables have no rewrite", obstacles.toList()),
                        of("What the audits found", faults.toList()))
                .filter(tally -> !tally.counts().isEmpty())
                .toList();
    }

    private static FindingTally of(String heading, List<String> codes) {
        List<Tally> counts = codes.stream()
                .collect(Collectors.groupingBy(code -> code, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(entry -> Tally.of(entry.getKey(), entry.getValue(), codes.size()))
                .toList();
        return new FindingTally(heading, counts);
    }
}
