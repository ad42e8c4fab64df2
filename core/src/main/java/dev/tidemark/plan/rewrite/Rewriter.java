package dev.tidemark.plan.rewrite;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.dbt.NodeConfig;
import dev.tidemark.internal.Jinja;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.model.Identifier;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Relation;
import dev.tidemark.model.Strategy;
import dev.tidemark.model.TypeFamily;
import dev.tidemark.plan.bind.BoundModel;
import dev.tidemark.plan.bind.Reading;
import dev.tidemark.plan.file.ConfigEditor;
import dev.tidemark.plan.file.Edits;
import dev.tidemark.plan.file.Piece;
import dev.tidemark.plan.file.SourceMap;
import dev.tidemark.plan.lineage.Field;
import dev.tidemark.plan.lineage.Moment;
import dev.tidemark.plan.lineage.Scan;
import dev.tidemark.plan.safety.Reason;
import dev.tidemark.plan.safety.Unplannable;
import dev.tidemark.plan.shape.Conversion;
import dev.tidemark.plan.shape.Cut;
import dev.tidemark.plan.shape.Result;
import dev.tidemark.plan.upstream.Setting;
import dev.tidemark.sql.tree.Name;
import dev.tidemark.watermark.ColumnRole;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes a conversion into a model's file and into its compiled SQL. */
public final class Rewriter {
    /** Beyond this a rewrite is more than anyone would review. */
    static final int MAX_CUTOFFS = 150;

    private static final List<String> LEFTOVERS = List.of(
            "incremental_predicates",
            "predicates",
            "merge_update_columns",
            "merge_exclude_columns",
            "skip_matched_step",
            "skip_not_matched_step",
            "matched_condition",
            "not_matched_condition",
            "not_matched_by_source_action",
            "not_matched_by_source_condition");

    /**
     * A converted model.
     *
     * @param incrementalSql what the file compiles to on an incremental run
     * @param filter the block that was added for the main input
     */
    public record Rewritten(String file, String incrementalSql, String filter) {}

    /** The conditions at one place, which the scans of one select share. */
    private record Filters(Scan scan, Optional<String> alias, List<String> forFile, List<String> forSql) {
        void add(List<String> inFile, List<String> inSql) {
            forFile.addAll(Conditions.prefixed(forFile.isEmpty() ? "" : "and ", inFile));
            forSql.addAll(Conditions.prefixed(forSql.isEmpty() ? "" : "and ", inSql));
        }
    }

    private Rewriter() {}

    /**
     * Rewrites the model.
     *
     * @throws Unplannable if its file cannot be edited so
     */
    public static Rewritten rewrite(
            Setting setting, SourceMap map, Result result, Conversion conversion, int lateDays, Layout layout) {
        BoundModel model = result.model();
        Spelling template = new Spelling.Template(setting, model, map);
        Spelling compiled = new Spelling.Compiled(model, relation(setting, model.node()));
        Conditions forFile = new Conditions(setting, result, conversion, lateDays, template);
        Conditions forSql = new Conditions(setting, result, conversion, lateDays, compiled);
        Edits fileEdits = new Edits(map.file());
        Edits sqlEdits = new Edits(model.sql());
        FilterWriter file = new FilterWriter(map.file(), fileEdits, template);
        FilterWriter sql = new FilterWriter(model.sql(), sqlEdits, compiled);
        ChangedEntities.place(model, map, conversion.slice()).ifPresent(cte -> {
            cte.write(fileEdits, cte.inFile(), template, forFile);
            cte.write(sqlEdits, cte.inSql(), compiled, forSql);
        });
        Map<Placement.Pair, Filters> places = new LinkedHashMap<>();
        for (Cut cut : conversion.slice().reach().cuts()) {
            Reading reading = Objects.requireNonNull(model.readings().get(cut.scan()));
            Placement.Pair place = Placement.find(cut.scan(), reading, map);
            boolean subquery = place.file().kind() == Placement.Kind.SUBQUERY;
            Optional<Identifier> name = reading.qualifier().map(Name::identifier);
            Optional<Identifier> qualifier = name.filter(any -> !subquery && !reading.isAlone());
            Optional<String> alias = name.filter(
                            any -> subquery && reading.source().alias().isEmpty())
                    .map(setting::sql);
            places.computeIfAbsent(place, any -> new Filters(cut.scan(), alias, new ArrayList<>(), new ArrayList<>()))
                    .add(forFile.of(cut, qualifier), forSql.of(cut, qualifier));
        }
        places.forEach((place, filters) -> {
            file.write(place.file(), filters.forFile, filters.alias.map(template::verbatim));
            sql.write(place.sql(), filters.forSql, filters.alias);
        });
        places.forEach((place, filters) -> {
            if (file.timesWritten(place.file()) != place.renderings()) {
                throw new Unplannable(
                        Reason.CANNOT_EDIT,
                        filters.scan.site(),
                        "a Jinja loop reads inputs that need different filters");
            }
        });
        Map.Entry<Placement.Pair, Filters> first = places.entrySet().iterator().next();
        ConfigEditor.set(map, fileEdits, settings(setting, result, conversion, layout, map));
        return new Rewritten(
                fileEdits.result(),
                sqlEdits.result(),
                String.join("\n", file.block(first.getKey().file(), first.getValue().forFile)));
    }

    /**
     * Checks that the file names each input that the conversion filters.
     *
     * @throws Unplannable if it does not
     */
    public static void checkInputsAreInTheFile(BoundModel model, SourceMap map, Conversion conversion) {
        conversion
                .slice()
                .reach()
                .cuts()
                .forEach(cut -> Placement.find(
                        cut.scan(), Objects.requireNonNull(model.readings().get(cut.scan())), map));
    }

    /** The model's own table in SQL. */
    public static String relation(Setting setting, DbtNode node) {
        return setting.dialect()
                .sql(setting.names().normalize(node.relation().orElseGet(() -> Relation.of(node.name()))));
    }

    /** The type family of an output column that a cutoff is read from. */
    public static TypeFamily family(Setting setting, Field field) {
        Moment moment = field.lineage().moment();
        if (moment != null && moment.sequence()) {
            return TypeFamily.INTEGER;
        }
        return field.lineage().type().isKnown()
                ? field.lineage().type().family()
                : ColumnRole.familyOf(
                        ColumnInfo.builder().name(field.name().text()).build(), setting.dialect());
    }

    private static Map<String, String> settings(
            Setting setting, Result result, Conversion conversion, Layout layout, SourceMap map) {
        Strategy strategy = conversion.strategy();
        NodeConfig config = result.model().node().config();
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("materialized", "'incremental'");
        settings.put("incremental_strategy", Jinja.string(strategy.dbtName()));
        if (strategy == Strategy.MERGE || strategy == Strategy.DELETE_INSERT) {
            settings.put(
                    "unique_key",
                    Jinja.stringOrList(result.names(conversion.replaceBy()).stream()
                            .map(setting::sql)
                            .toList()));
        }
        if (!layout.partitionBy().isEmpty()) {
            settings.put("partition_by", Jinja.list(layout.partitionBy()));
        }
        if (!layout.clusterBy().isEmpty()) {
            settings.put(setting.dialect().clusterConfigName(), Jinja.list(layout.clusterBy()));
        }
        new TreeMap<>(setting.dialect().requiredConfig(setting.adapter(), strategy)).forEach((name, value) -> {
            if (!name.equals("file_format")
                    || config.fileFormat()
                            .filter(Set.of("delta", "iceberg", "hudi")::contains)
                            .isEmpty()) {
                settings.put(name, Jinja.string(value));
            }
        });
        if (config.onSchemaChange().filter(own -> !own.equals("ignore")).isEmpty()) {
            settings.put("on_schema_change", "'append_new_columns'");
        }
        settings.putAll(overridden(config, map));
        return settings;
    }

    /** A table ignores these. Once it is incremental, they would keep rows or columns from being replaced. */
    public static Map<String, String> overridden(NodeConfig config, SourceMap map) {
        Map<String, String> settings = new LinkedHashMap<>();
        String written =
                map.pieces().stream().filter(Piece::isConfig).map(Piece::body).collect(Collectors.joining(" "));
        for (String leftover : LEFTOVERS) {
            boolean set = config.otherScalars().containsKey(leftover)
                    || config.otherCollections().contains(leftover)
                    || (leftover.endsWith("predicates")
                            && !config.incrementalPredicates().isEmpty())
                    || (written.contains(leftover)
                            && Pattern.compile("\\b" + leftover + "['\"]?\\s*[=:]")
                                    .matcher(written)
                                    .find());
            if (set) {
                settings.put(leftover, leftover.endsWith("s") ? "[]" : "none");
            }
        }
        return settings;
    }
}
