package dev.tidemark.sql.parse;

import dev.tidemark.model.Identifier;
import dev.tidemark.sql.tree.Expr;
import dev.tidemark.sql.tree.Name;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is known of the built-in functions of Snowflake, Databricks and PostgreSQL. */
public final class Functions {
    private static final Map<String, FunctionKind> KINDS = FunctionCatalogue.kinds();
    private static final Set<String> PICK_A_ROW = Keywords.words("""
        any_value first last first_value last_value max_by min_by mode object_agg approx_top_k approx_percentile
        percentile_approx histogram_numeric\
        """);
    private static final Set<String> COLLECT = Keywords.words("""
        listagg string_agg array_agg arrayagg collect_list collect_set array_unique_agg array_union_agg json_agg
        jsonb_agg\
        """);
    private static final Set<String> MOMENTS = Keywords.words("now today yesterday tomorrow");

    private Functions() {}

    /** The kind of the function with this name, in any letter case. A qualified name is {@code UNKNOWN}. */
    public static FunctionKind kind(String name) {
        return KINDS.getOrDefault(name.toLowerCase(Locale.ROOT), FunctionKind.UNKNOWN);
    }

    /** The kind of the function as it is called here. An aggregate stays {@code AGGREGATE} when OVER follows it. */
    public static FunctionKind kind(Expr.Call call) {
        int arguments = call.arguments().size();
        return switch (call.name()) {
            case "unix_timestamp" -> arguments == 0 ? FunctionKind.CLOCK : FunctionKind.SCALAR;
            case "age" -> arguments == 1 ? FunctionKind.CLOCK : FunctionKind.SCALAR;
            case "uuid_string" -> arguments == 0 ? FunctionKind.CHANCE : FunctionKind.SCALAR;
            case "first_value", "last_value" -> call.over().isEmpty() ? FunctionKind.AGGREGATE : FunctionKind.WINDOW;
            default -> kind(call.name());
        };
    }

    /** Whether the cast reads the clock, as {@code date 'today'} and {@code 'now'::timestamp} do. */
    public static boolean readsClock(Expr.Cast cast) {
        String type = cast.type().name();
        return (type.startsWith("date") || type.startsWith("time"))
                && cast.value().unwrapped() instanceof Expr.Literal text
                && MOMENTS.contains(text.value().strip().toLowerCase(Locale.ROOT));
    }

    /**
     * Whether this aggregate can give different results for the same rows: it picks any row, breaks ties freely, or
     * collects values in an order that does not include the values themselves.
     */
    public static boolean dependsOnRowOrder(Expr.Call call) {
        if (COLLECT.contains(call.name())) {
            return !sortsByItsValue(call);
        }
        return PICK_A_ROW.contains(call.name()) && kind(call) == FunctionKind.AGGREGATE;
    }

    private static boolean sortsByItsValue(Expr.Call call) {
        return !call.arguments().isEmpty()
                && call.arguments().get(0) instanceof Expr.Column value
                && call.orderBy().stream()
                        .flatMap(order -> order.items().stream())
                        .anyMatch(key -> key.expr() instanceof Expr.Column column
                                && spelling(column).equals(spelling(value)));
    }

    private static List<Identifier> spelling(Expr.Column column) {
        return column.parts().stream().map(Name::identifier).toList();
    }

    /** The usual name of a unit of date or time, such as {@code day} for {@code DD}. */
    public static Optional<String> datePart(String spelling) {
        return DateParts.canonical(spelling);
    }
}
