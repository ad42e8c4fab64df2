package dev.tidemark.plan.lineage;

import dev.tidemark.model.TypeFamily;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The types of terms, as far as they are plain to see. */
final class TermTypes {
    private static final Set<String> LIKE_AN_ARGUMENT = words(
            "coalesce nvl ifnull nullif greatest least abs max min any_value first last first_value last_value lag"
                    + " lead max_by min_by nullifzero zeroifnull sum");
    private static final Set<String> ARITHMETIC = words("+ - * /");
    private static final Map<String, DataType> RESULTS = new HashMap<>();

    static {
        give(DataType.DATE, "to_date date current_date last_day date_from_parts make_date try_to_date");
        give(
                DataType.TIMESTAMP,
                "current_timestamp now sysdate getdate convert_timezone from_utc_timestamp to_utc_timestamp"
                        + " try_to_timestamp");
        give(DataType.INTEGER, "count count_if row_number rank dense_rank ntile datediff year month day hour length");
        give(DataType.FLOAT, "avg stddev variance");
        give(DataType.BOOLEAN, "and or not = < <= > >= <> in like between exists");
        give(
                DataType.TEXT,
                "md5 sha1 sha2 concat concat_ws || lower upper trim to_char to_varchar substr substring replace"
                        + " listagg");
    }

    private TermTypes() {}

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }

    private static void give(DataType type, String functions) {
        words(functions).forEach(function -> RESULTS.put(function, type));
    }

    static boolean makesTimestamp(String function) {
        return function.startsWith("cast timestamp")
                || function.equals("cast datetime")
                || function.startsWith("to_timestamp");
    }

    /** The type of the function's result, where the argument's type is as given. */
    static DataType of(Term term, Function<Term, DataType> argument) {
        String name = term.name();
        if (term.kind() == Term.Kind.LITERAL) {
            return name.startsWith("'") ? DataType.TEXT : DataType.UNKNOWN;
        }
        if (makesTimestamp(name)) {
            return name.startsWith("cast ")
                    ? new DataType(name.substring("cast ".length()), TypeFamily.TIMESTAMP)
                    : DataType.TIMESTAMP;
        }
        if (name.startsWith("cast ")) {
            String type = name.substring("cast ".length());
            return new DataType(type, StandardTypes.family(type));
        }
        if (term.arguments().isEmpty() || name.isEmpty()) {
            return RESULTS.getOrDefault(name, DataType.UNKNOWN);
        }
        if (LIKE_AN_ARGUMENT.contains(name) || name.equals("trunc")) {
            return argument.apply(term.argument(0));
        }
        if (name.equals("date_trunc") || name.equals("dateadd")) {
            return argument.apply(term.argument(term.arguments().size() - 1));
        }
        if (ARITHMETIC.contains(name.charAt(0) + "")) {
            boolean inexact = name.contains("/")
                    || term.arguments().stream()
                            .anyMatch(operand -> argument.apply(operand).family() == TypeFamily.FLOAT);
            return inexact ? DataType.FLOAT : DataType.UNKNOWN;
        }
        return RESULTS.getOrDefault(name, DataType.UNKNOWN);
    }
}
