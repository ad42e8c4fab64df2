package dev.tidemark.testkit.replay.sql;

import dev.tidemark.dialect.SyntaxFeature;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.sql.TokenKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Rewrites a warehouse's SQL for DuckDB. It works on tokens and brackets rather than on a syntax tree, so it takes any
 * statement, and whatever it does not know reaches DuckDB unchanged.
 */
public final class DuckDbTranslator {
    private static final int LONGEST = 8_000_000;
    /** Words after which a bracket opens no list of arguments. */
    private static final Set<String> KEYWORDS = Set.of("""
        all and any as between by case distinct else except exclude exists from group having ilike in intersect is
        join lateral like minus not on or over partition qualify rename select sets set then union using values when
        where with\
        """.split("\\s+"));
    /** Words that only DuckDB reserves. */
    private static final Set<String> RESERVED = Set.of("""
        analyse analyze asymmetric authorization binary collation columns concurrently deferrable describe do freeze
        generated glob initially lambda map notnull only overlaps placing positional primary references returning
        show summarize symmetric unpack variadic verbose\
        """.split("\\s+"));

    private final Set<SyntaxFeature> syntax;
    private final Family family;
    private final Calls calls;
    private final RowGenerators generators = new RowGenerators(this::translate);
    private final Set<String> namespaces = new HashSet<>();

    /** A translator from the dialect with this syntax. */
    public DuckDbTranslator(Set<SyntaxFeature> syntax) {
        this.syntax = syntax;
        this.family = Family.of(syntax);
        this.calls = new Calls(family, this::translate);
    }

    /** The value of DuckDB's {@code default_null_order} that sorts as the warehouse does. */
    public String nullOrder() {
        return family.nullOrder();
    }

    /**
     * From now on, reads {@code database.schema.name} as a name in one schema called {@code database.schema}, and returns
     * that schema. DuckDB keeps common database names, such as {@code main}, for itself.
     */
    public String mergeNamespace(String database, String schema) {
        String merged = namespace(database, schema);
        namespaces.add(merged);
        return Quoting.name(merged);
    }

    /** The statements of the text, translated. */
    public List<String> statements(String sql) {
        return Piece.split(Piece.read(sql, syntax), ";").stream()
                .filter(statement -> !statement.isEmpty())
                .map(this::translate)
                .toList();
    }

    /** DuckDB's name for a type. */
    public String type(String dataType) {
        return Types.read(new Cursor(Piece.read(dataType, syntax)));
    }

    private String translate(List<Piece> pieces) {
        Cursor in = new Cursor(pieces);
        List<String> out = new ArrayList<>();
        while (in.hasNext()) {
            out.add(generators
                    .read(in)
                    .or(() -> clause(in))
                    .or(() -> operator(in, out))
                    .orElseGet(() -> term(in)));
        }
        if (out.stream().mapToLong(String::length).sum() > LONGEST) {
            throw new InvalidInputException("The SQL is too large to translate for DuckDB. Split the model.");
        }
        return String.join(" ", out);
    }

    private Optional<String> clause(Cursor in) {
        if (in.peek(-1).is("*") && in.peek(1).is("(") && !startsQuery(in.peek(1)) && in.accept("except")) {
            return Optional.of("exclude");
        }
        if (in.peek(-1).is("*") && in.accept("replace")) {
            return Optional.of("replace");
        }
        if (in.accept("left", "semi") || in.accept("left", "anti")) {
            return Optional.of(in.peek(-1).text());
        }
        if (in.accept("add", "column")) {
            return Optional.of("add column " + Quoting.name(in.next().name()) + " " + Types.read(in));
        }
        if (in.accept("asof", "join")) {
            return Optional.of("asof left join");
        }
        if (in.accept("match_condition", "(")) {
            return Optional.of("on " + translate(in.peek(-1).inner()) + (in.accept("on") ? " and" : ""));
        }
        if (in.peek(1).is("->") && family == Family.HIVE) {
            Piece parameters = in.next();
            in.next();
            return Optional.of(
                    "lambda " + translate(parameters.isName() ? List.of(parameters) : parameters.inner()) + ":");
        }
        return in.accept("minus") ? Optional.of("except") : Optional.empty();
    }

    private Optional<String> operator(Cursor in, List<String> out) {
        if (in.accept("<=>")) {
            return Optional.of("is not distinct from");
        }
        if (out.isEmpty()
                || in.peek(-1).is(",")
                || KEYWORDS.contains(in.peek(-1).word())) {
            return Optional.empty();
        }
        if (family == Family.HIVE && in.accept("div")) {
            return Optional.of("//");
        }
        int at = in.peek().is("not") ? 1 : 0;
        String word = in.peek(at).word();
        Piece quantifier = in.peek(at + 1);
        boolean several = word.matches("i?like") && (quantifier.is("any") || quantifier.is("all"));
        if (!several && !word.equals("rlike") && !word.equals("regexp")) {
            return Optional.empty();
        }
        String negation = in.accept("not") ? "not " : "";
        in.next();
        String left = out.remove(out.size() - 1);
        if (!several) {
            return FunctionTable.apply(family, "rlike", List.of(left, term(in)))
                    .map(test -> "(" + negation + test + ")");
        }
        in.next();
        return Optional.of(in.next().arguments().stream()
                .map(pattern -> left + " " + word + " " + translate(pattern))
                .collect(Collectors.joining(quantifier.is("any") ? " or " : " and ", "(" + negation + "(", "))")));
    }

    /** One piece, with the fields, subscripts and casts that follow it. */
    private String term(Cursor in) {
        Piece first = in.peek();
        String sql = primary(in);
        boolean symbol = first.kind() == TokenKind.SYMBOL && !first.is("(") && !first.is("[");
        if (symbol || KEYWORDS.contains(first.word())) {
            return sql;
        }
        while (true) {
            if (in.accept("::")) {
                sql += "::" + Types.read(in);
            } else if (in.accept(".")) {
                Piece field = in.next();
                sql += "." + (field.isName() ? Quoting.name(field.name()) : field.text());
            } else if (in.peek().is(":")
                    && first.kind() != TokenKind.STRING
                    && in.peek(1).isName()) {
                sql = "json_extract_string(" + sql + ", " + jsonPath(in) + ")";
            } else if (in.peek().is("[") && !first.is("array")) {
                sql = subscript(sql, in.next().inner());
            } else {
                return sql;
            }
        }
    }

    private String primary(Cursor in) {
        Piece piece = in.next();
        return switch (piece.kind()) {
            case WORD, QUOTED_NAME -> name(piece, in);
            case STRING -> Quoting.string(Quoting.decode(piece.text(), syntax));
            case NUMBER -> piece.text().replaceFirst("[A-Za-z]+$", "");
            default ->
                switch (piece.text()) {
                    case "(" -> "(" + translate(piece.inner()) + ")";
                    case "[" -> "[" + translate(piece.inner()) + "]";
                    case "{" -> "{" + translate(piece.inner()) + "}";
                    default -> piece.text();
                };
        };
    }

    private String name(Piece piece, Cursor in) {
        if (in.peek().is(".")
                && in.peek(2).is(".")
                && namespaces.contains(namespace(piece.name(), in.peek(1).name()))) {
            in.next();
            return Quoting.name(namespace(piece.name(), in.next().name()));
        }
        String word = piece.word();
        if (word.isEmpty()) {
            return Quoting.name(piece.name());
        }
        if (in.peek().is("(") && !KEYWORDS.contains(word) && !namesATable(in)) {
            return word.matches("seq[1248]") && in.accept("(") ? "tidemark_sequence" : calls.read(word, in);
        }
        if (word.matches("timestamp_[nl]?tz")) {
            return "timestamp";
        }
        return RESERVED.contains(word) ? Quoting.name(piece.text()) : piece.text();
    }

    /** Whether the word just read is a table or an alias with a list of columns, or the FILTER of an aggregate. */
    private static boolean namesATable(Cursor in) {
        Piece before = in.peek(-2);
        return before.is("into") || before.is("as") || before.is("with") || before.is("(");
    }

    private String subscript(String value, List<Piece> index) {
        String key = translate(index);
        if (family == Family.CLASSIC) {
            return "json_extract_string(cast(" + value + " as json), " + key + ")";
        }
        return "(" + value + ")[" + (key.startsWith("'") ? key : "(" + key + ") + 1") + "]";
    }

    private String jsonPath(Cursor in) {
        StringBuilder path = new StringBuilder("$");
        while (true) {
            List<Piece> index = in.peek().inner();
            if ((in.peek().is(":") || in.peek().is(".")) && in.peek(1).isName()) {
                in.next();
                path.append(".\"").append(in.next().name()).append('"');
            } else if (in.peek().is("[") && index.size() == 1 && index.get(0).kind() == TokenKind.NUMBER) {
                in.next();
                path.append('[').append(index.get(0).text()).append(']');
            } else {
                return Quoting.string(path.toString());
            }
        }
    }

    private static boolean startsQuery(Piece brackets) {
        Piece first = new Cursor(brackets.inner()).peek();
        return first.is("select") || first.is("with");
    }

    private static String namespace(String database, String schema) {
        return (database + "." + schema).toLowerCase(Locale.ROOT);
    }
}
