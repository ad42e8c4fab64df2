package dev.tidemark.cli.soundness;

import dev.tidemark.testkit.fixture.NodeBuilder;
import dev.tidemark.testkit.fixture.ProjectFixture;
import dev.tidemark.testkit.fixture.Warehouse;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A generated project, whose last model is the one to convert.
 *
 * @param models parents before their children
 * @param tested the raw tables whose first column has unique and not_null tests
 * @param insertsOnly the raw tables on which the history shows nothing but inserts
 */
record Case(
        long seed,
        Warehouse warehouse,
        Optional<String> adapterVersion,
        List<Model> models,
        Set<RawTable> tables,
        Set<RawTable> tested,
        Set<RawTable> insertsOnly,
        Set<Shape> shapes,
        OptionalInt lateDays) {

    /** A model, with the columns that a test on it declares unique together, if any. */
    record Model(String name, String materialized, Block file, List<String> testedKey) {}

    Model subject() {
        return models.get(models.size() - 1);
    }

    ProjectFixture fixture() {
        ProjectFixture.Builder project = ProjectFixture.builder("shop", warehouse);
        for (RawTable table : tables) {
            Consumer<NodeBuilder> columns = node -> addColumns(node, table.fields(), tested.contains(table));
            if (table.isSnapshot()) {
                project.snapshot(table.tableName(), columns);
            } else {
                project.source("raw", table.tableName(), columns);
            }
        }
        for (Model model : models) {
            project.model(model.name(), model.materialized(), node -> {
                addColumns(node.sql(model.file().sql()), model.file().fields(), false);
                if (!model.testedKey().isEmpty()) {
                    node.uniqueCombination(model.testedKey().toArray(String[]::new));
                }
            });
        }
        return project.build();
    }

    private static void addColumns(NodeBuilder node, List<Field> fields, boolean firstIsKey) {
        for (Field field : fields) {
            node.column(field.name(), field.role().type, column -> {
                if (firstIsKey && field.equals(fields.get(0))) {
                    column.unique().notNull();
                }
            });
        }
    }

    @Override
    public String toString() {
        return "seed %d on %s %s, tested %s, inserts only %s, late days %s%n%s"
                .formatted(
                        seed,
                        warehouse,
                        adapterVersion.orElse(""),
                        tested,
                        insertsOnly,
                        lateDays,
                        models.stream()
                                .map(model -> "-- %s (%s) %s%n%s%n"
                                        .formatted(
                                                model.name(),
                                                model.materialized(),
                                                model.testedKey(),
                                                model.file().sql()))
                                .collect(Collectors.joining("\n")));
    }
}
