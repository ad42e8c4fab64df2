package dev.tidemark.plan.upstream;

import dev.tidemark.dbt.DbtNode;
import dev.tidemark.model.ColumnInfo;
import dev.tidemark.plan.bind.Binder;
import dev.tidemark.plan.bind.BoundModel;
import dev.tidemark.plan.bind.Parents;
import dev.tidemark.plan.file.Edits;
import dev.tidemark.plan.file.Piece;
import dev.tidemark.plan.file.SourceMap;
import dev.tidemark.plan.safety.Reason;
import dev.tidemark.plan.safety.Site;
import dev.tidemark.plan.safety.Unplannable;
import dev.tidemark.sql.parse.SqlParser;
import dev.tidemark.sql.parse.SqlSyntaxException;
import dev.tidemark.sql.tree.Query;
import dev.tidemark.sql.tree.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses and binds a model, after looking in its file for what the compiled SQL does not show. */
public final class ModelReader {
    private static final Pattern OF_THE_RUN =
            Pattern.compile("\\b(invocation_id|run_started_at|modules\\.datetime|DBT_CLOUD_RUN_ID|thread_id)\\b");
    private static final Pattern QUERIES = Pattern.compile(
            "\\b(run_query|load_result|get_column_values|get_single_value|get_query_results_as_dict|get_relations_by_pattern)\\b");
    private static final Pattern WRITES_ITSELF = Pattern.compile(
            "(?is)\\b(update|delete\\s+from|(insert|merge)\\s+(into|overwrite)(\\s+table)?|truncate(\\s+table)?)\\s+\\{\\{-?\\s*this\\s*-?}}");

    private final Setting setting;
    private final Parents parents;

    ModelReader(Setting setting, Parents parents) {
        this.setting = setting;
        this.parents = parents;
    }

    /** The model as it was compiled, with these columns wanted of it. */
    BoundModel read(DbtNode model, List<ColumnInfo> wanted) {
        if (!model.language().equals("sql")) {
            throw new Unplannable(Reason.PYTHON_MODEL, model.uniqueId(), "");
        }
        String sql = model.compiledCode()
                .filter(code -> !code.isBlank())
                .orElseThrow(() -> new Unplannable(Reason.NO_COMPILED_SQL, model.uniqueId(), ""));
        return read(model, model.rawCode().orElse(""), sql, wanted);
    }

    /**
     * The model with another text, and the SQL that this compiles to.
     *
     * @throws Unplannable if it is not understood
     */
    public BoundModel read(DbtNode model, String file, String sql, List<ColumnInfo> wanted) {
        Query query;
        try {
            query = SqlParser.parse(sql, setting.dialect().syntax());
        } catch (SqlSyntaxException e) {
            int offset = Math.min(Math.max(e.offset(), 0), sql.length());
            throw new Unplannable(
                    e.pastLimit() ? Reason.PAST_LIMIT : Reason.SQL_NOT_UNDERSTOOD,
                    new Site(model.uniqueId(), new Span(offset, Edits.endOfLine(sql, offset))),
                    String.valueOf(e.getMessage()));
        }
        List<ColumnInfo> expected =
                Stream.concat(model.columns().stream(), wanted.stream()).toList();
        BoundModel bound =
                Binder.bind(new Binder.Input(model, sql, query, List.of(), expected), setting.names(), parents);
        if (!mentionsTheRun(model, file)) {
            return bound;
        }
        SourceMap map = map(bound, file);
        if (map.pieces().stream().noneMatch(piece -> isOfTheRun(model, piece))) {
            return bound;
        }
        if (!map.isAligned()
                || map.pieces().stream()
                        .anyMatch(piece -> piece.kind() == Piece.Kind.STATEMENT && isOfTheRun(model, piece))) {
            throw new Unplannable(Reason.CLOCK, model.uniqueId(), "its Jinja reads the time or the id of the run");
        }
        return Binder.bind(
                new Binder.Input(model, sql, query, map.renderedBy(piece -> isOfTheRun(model, piece)), expected),
                setting.names(),
                parents);
    }

    private boolean mentionsTheRun(DbtNode model, String file) {
        return macrosOfTheRun(model).findAny().isPresent()
                || Stream.of("invocation_id", "run_started_at", "modules.datetime", "DBT_CLOUD_RUN_ID", "thread_id")
                        .anyMatch(file::contains);
    }

    private boolean isOfTheRun(DbtNode model, Piece piece) {
        return !piece.isConfig()
                && (OF_THE_RUN.matcher(piece.body()).find()
                        || macrosOfTheRun(model).anyMatch(name -> piece.body().contains(name)));
    }

    private Stream<String> macrosOfTheRun(DbtNode model) {
        return macrosMatching(model, OF_THE_RUN);
    }

    /** The names of the macros that the model calls and whose text, where the project has it, matches. */
    private Stream<String> macrosMatching(DbtNode model, Pattern pattern) {
        return model.macros().stream()
                .filter(id -> pattern.matcher(
                                id + " " + setting.project().macros().getOrDefault(id, ""))
                        .find())
                .map(id -> id.substring(id.lastIndexOf('.') + 1));
    }

    /** Which part of the file became which part of the model's SQL. */
    public SourceMap map(BoundModel model, String file) {
        Map<Span, String> names = new HashMap<>();
        model.scans()
                .forEach(scan -> names.put(
                        scan.site().span(), setting.node(scan.nodeId()).name()));
        return new SourceMap(
                file, model.sql(), model.pasted(), names, setting.dialect().syntax());
    }

    /**
     * Checks that the model's table holds just what its compiled SQL gives.
     *
     * @throws Unplannable if it may not
     */
    public void checkNothingHidden(BoundModel bound) {
        DbtNode model = bound.node();
        if (model.config().hooks().stream()
                .anyMatch(hook -> WRITES_ITSELF.matcher(hook).find())) {
            throw new Unplannable(Reason.HOOK_CHANGES_ROWS, model.uniqueId(), "");
        }
        String file = model.rawCode().orElse("");
        List<String> querying = macrosMatching(model, QUERIES).toList();
        if (!querying.isEmpty() || Stream.of("run_query", "load_result", "get_").anyMatch(file::contains)) {
            for (Piece piece : Piece.split(file)) {
                if (!piece.isConfig()
                        && (QUERIES.matcher(piece.body()).find()
                                || querying.stream().anyMatch(piece.body()::contains))) {
                    throw new Unplannable(
                            Reason.INPUT_IN_MACRO,
                            model.uniqueId(),
                            "its Jinja queries the warehouse, so its SQL can differ from run to run");
                }
            }
        }
        if (bound.scans().stream().anyMatch(scan -> scan.nodeId().equals(model.uniqueId()))) {
            throw new Unplannable(Reason.SQL_NOT_UNDERSTOOD, model.uniqueId(), "it reads its own table");
        }
    }
}
