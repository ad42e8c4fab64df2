package dev.tidemark.sql.parse;

import dev.tidemark.sql.TokenKind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Tells keywords from names. Few words are reserved outright, since real models use most keywords as names. */
final class Keywords {
    private static final Set<String> RESERVED = words("""
        and as between by case distinct else false from having in intersect into is join not null on or qualify
        select then true union using when where with\
        """);
    private static final Set<String> OPERATORS = words("like ilike rlike regexp for");
    private static final Set<String> BEFORE_BY = words("group order sort cluster distribute connect partition");
    private static final Set<String> CLAUSES = words("limit offset fetch window except minus");
    private static final Set<String> AFTER_ALIAS = words(", ) from");
    private static final Set<String> AFTER_TABLE = words("""
        inner left right full cross natural outer lateral tablesample match_recognize match_condition\
        """);
    private static final Set<String> BEFORE_JOIN = words("semi anti asof");
    private static final Set<String> BEFORE_BRACKET = words("pivot unpivot sample at before changes");

    private Keywords() {}

    static Set<String> words(String text) {
        return Set.copyOf(Arrays.asList(text.strip().split("\\s+")));
    }

    /** Whether the next token can start the name of a column, a table or a function. */
    static boolean atName(Tokens in) {
        return isPlainName(in, 0);
    }

    static boolean isPlainName(Tokens in, int ahead) {
        String word = in.word(ahead);
        return in.isName(ahead)
                && !RESERVED.contains(word)
                && !(in.word(ahead + 1).equals("by") && BEFORE_BY.contains(word));
    }

    /** Whether an item of a list ends that far ahead, so that a word before it is a name and not a keyword. */
    static boolean endsItem(Tokens in, int ahead) {
        return AFTER_ALIAS.contains(in.word(ahead));
    }

    /** Whether the rows of VALUES start that far ahead, as opposed to a table or a column of that name. */
    static boolean atValues(Tokens in, int ahead) {
        TokenKind next = in.kind(ahead + 1);
        return in.word(ahead).equals("values")
                && (in.word(ahead + 1).equals("(") || next == TokenKind.NUMBER || next == TokenKind.STRING);
    }

    /** Whether the next token is an alias with no AS before it. */
    static boolean atBareAlias(Tokens in) {
        if (!atName(in) || OPERATORS.contains(in.word(0))) {
            return false;
        }
        if (CLAUSES.contains(in.word(0))) {
            return endsItem(in, 1);
        }
        return !in.at("group") && !in.at("order");
    }

    /** Whether the next token is a table's alias with no AS before it. */
    static boolean atBareTableAlias(Tokens in) {
        String word = in.word(0);
        return atBareAlias(in)
                && !AFTER_TABLE.contains(word)
                && !(BEFORE_JOIN.contains(word) && in.word(1).equals("join"))
                && !(BEFORE_BRACKET.contains(word) && in.word(1).equals("("))
                && !atSample(in)
                && !atUnpivot(in)
                && !in.at("start", "with")
                && !(in.word(1).equals("as") && in.word(2).equals("of"));
    }

    static boolean atSample(Tokens in) {
        return in.at("tablesample")
                || (in.at("sample")
                        && List.of("(", "bernoulli", "row", "system", "block").contains(in.word(1)));
    }

    static boolean atUnpivot(Tokens in) {
        return in.at("unpivot") && (in.word(1).equals("(") || in.word(2).equals("nulls"));
    }

    /** Whether a query in brackets starts that far ahead, as opposed to an expression or joins that start with one. */
    static boolean atBracketedQuery(Tokens in, int ahead) {
        if (!in.word(ahead).equals("(")) {
            return false;
        }
        return switch (in.word(ahead + 1)) {
            case "select", "with" -> true;
            case "values" -> atValues(in, ahead + 1);
            case "(" ->
                switch (in.word(in.afterBrackets(ahead + 1))) {
                    case ")", "union", "intersect", "except", "minus", "order", "limit" ->
                        atBracketedQuery(in, ahead + 1);
                    default -> false;
                };
            default -> false;
        };
    }
}
