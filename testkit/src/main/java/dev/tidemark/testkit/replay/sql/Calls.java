package dev.tidemark.testkit.replay.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Translates function calls. A function that it does not know is passed on, for DuckDB to run or to reject. */
final class Calls {
    private static final Set<String> PICKS_A_ROW =
            Set.of("first", "last", "first_value", "last_value", "lag", "lead", "nth_value");
    private static final Set<String> JOINS_VALUES = Set.of("listagg", "string_agg", "array_agg", "arrayagg");

    private final Family family;
    private final DateFunctions dates;
    private final Function<List<Piece>, String> translate;

    Calls(Family family, Function<List<Piece>, String> translate) {
        this.family = family;
        this.dates = new DateFunctions(family);
        this.translate = translate;
    }

    /** Reads the brackets that follow the name, and the clauses after them that DuckDB wants inside. */
    String read(String name, Cursor in) {
        Piece brackets = in.next();
        if (name.equals("cast") || name.equals("try_cast")) {
            return cast(name, brackets.inner());
        }
        List<List<Piece>> written =
                name.equals("extract") && brackets.arguments().size() == 1
                        ? Piece.split(brackets.inner(), "from")
                        : brackets.arguments();
        List<String> arguments = written.stream().map(translate).toList();
        if (PICKS_A_ROW.contains(name)) {
            return pickRow(name, arguments, in);
        }
        if (JOINS_VALUES.contains(name) && in.accept("within", "group")) {
            String order = translate.apply(in.next().inner());
            String separator = name.equals("listagg") && arguments.size() == 1 ? ", ''" : "";
            return name.replace("arrayagg", "array_agg") + "(" + String.join(", ", arguments) + separator + " " + order
                    + ")";
        }
        return variadic(name, arguments)
                .or(() -> dates.apply(name, arguments))
                .or(() -> FunctionTable.apply(family, name, arguments))
                .orElseGet(() -> name + "(" + String.join(", ", arguments) + ")");
    }

    private String cast(String name, List<Piece> inner) {
        int as = inner.size() - 1;
        while (as > 0 && !inner.get(as).is("as")) {
            as--;
        }
        if (as <= 0) {
            return name + "(" + translate.apply(inner) + ")";
        }
        String type = Types.read(new Cursor(inner.subList(as + 1, inner.size())));
        return name + "(" + translate.apply(inner.subList(0, as)) + " as " + type + ")";
    }

    private String pickRow(String name, List<String> arguments, Cursor in) {
        boolean flag = arguments.size() == 2 && (name.startsWith("first") || name.startsWith("last"));
        boolean skipsNulls =
                in.accept("ignore", "nulls") || (flag && arguments.get(1).equalsIgnoreCase("true"));
        in.accept("respect", "nulls");
        String value = flag ? arguments.get(0) : String.join(", ", arguments);
        if (!in.peek().is("over")) {
            return (skipsNulls ? "any_value" : name.replace("_value", "")) + "(" + value + ")";
        }
        String call = name + "(" + value + (skipsNulls ? " ignore nulls)" : ")");
        List<Piece> window = in.peek(1).inner();
        boolean framed = window.stream().anyMatch(piece -> piece.is("rows") || piece.is("range"));
        if (family == Family.CLASSIC && name.endsWith("_value") && !window.isEmpty() && !framed) {
            // In this tradition these functions see the whole partition unless told otherwise.
            in.accept("over", "(");
            return call + " over (" + translate.apply(window)
                    + " rows between unbounded preceding and unbounded following)";
        }
        return call;
    }

    private Optional<String> variadic(String name, List<String> arguments) {
        if (arguments.isEmpty()) {
            return Optional.empty();
        }
        String all = String.join(", ", arguments);
        return Optional.ofNullable(
                switch (name) {
                    case "concat" ->
                        arguments.stream()
                                .collect(Collectors.joining(" as varchar) || cast(", "(cast(", " as varchar))"));
                    case "greatest", "least", "concat_ws" ->
                        family == Family.HIVE ? null : nullIfAnyIs(arguments, name + "(" + all + ")");
                    case "greatest_ignore_nulls", "least_ignore_nulls" ->
                        name.replace("_ignore_nulls", "") + "(" + all + ")";
                    case "count" -> arguments.size() == 1 ? null : countOfSeveral(arguments);
                    case "decode" -> arguments.size() < 3 ? null : decode(arguments);
                    case "struct" -> "row(" + all + ")";
                    case "named_struct" -> namedStruct(arguments);
                    default -> null;
                });
    }

    private static String nullIfAnyIs(List<String> arguments, String result) {
        return arguments.stream()
                        .collect(Collectors.joining(") is null or (", "(case when (", ") is null then null else "))
                + result + " end)";
    }

    private static String countOfSeveral(List<String> arguments) {
        List<String> values = new ArrayList<>(arguments);
        values.set(0, values.get(0).replaceFirst("(?i)^distinct ", ""));
        String distinct = values.get(0).equals(arguments.get(0)) ? "" : "distinct ";
        return "count(" + distinct + nullIfAnyIs(values, "row(" + String.join(", ", values) + ")") + ")";
    }

    private static String decode(List<String> arguments) {
        StringBuilder sql = new StringBuilder("(case");
        for (int i = 1; i + 1 < arguments.size(); i += 2) {
            sql.append(" when (%s) is not distinct from (%s) then %s"
                    .formatted(arguments.get(0), arguments.get(i), arguments.get(i + 1)));
        }
        return sql + (arguments.size() % 2 == 0 ? " else " + arguments.get(arguments.size() - 1) : "") + " end)";
    }

    private static String namedStruct(List<String> arguments) {
        return IntStream.range(0, arguments.size() / 2)
                .mapToObj(field -> arguments.get(2 * field) + ": " + arguments.get(2 * field + 1))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
