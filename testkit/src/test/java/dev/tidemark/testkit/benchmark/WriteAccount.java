package dev.tidemark.testkit.benchmark;

import dev.tidemark.model.Outcome;
import dev.tidemark.testkit.fixture.GeneratedAccount;
import dev.tidemark.testkit.fixture.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Writes a generated account for the benchmarks: {@code WriteAccount WAREHOUSE MODELS STATEMENTS FOLDER}. */
public final class WriteAccount {
    private WriteAccount() {}

    public static void main(String[] args) throws IOException {
        GeneratedAccount account = GeneratedAccount.builder(Warehouse.valueOf(args[0].toUpperCase(Locale.ROOT)))
                .models(Integer.parseInt(args[1]))
                .statements(Integer.parseInt(args[2]))
                .build();
        Path folder = Path.of(args[3]);
        for (Path file : List.of(
                account.project().writeManifest(folder.resolve("manifest.json")),
                account.project().writeCatalog(folder.resolve("catalog.json")),
                account.writeExport(folder.resolve("history.csv")))) {
            System.out.printf(Locale.ROOT, "%s: %.1f MB%n", file, Files.size(file) / 1e6);
        }
        for (Outcome outcome : Outcome.values()) {
            System.out.println(outcome + ": " + account.facts().statements(outcome));
        }
        System.out.println("Analyze it with --as-of " + account.window().to());
    }
}
