package dev.tidemark.live;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.spi.LiveOptions;
import dev.tidemark.sql.Lexer;
import dev.tidemark.sql.TokenKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Where a module's system tables are: at their usual names, or at those in the options. */
public final class SystemTables {
    private final Map<String, String> usual;
    private final Map<String, List<String>> named = new HashMap<>();

    /** Checks that the options name only known tables, and put nothing but a relation's name in their place. */
    public SystemTables(Map<String, String> usual, LiveOptions options, Dialect dialect) {
        this.usual = usual;
        options.tables().forEach((given, relation) -> {
            String key = given.toLowerCase(Locale.ROOT);
            if (!usual.containsKey(key)) {
                throw new InvalidInputException(dialect.displayName() + " has no system table that we call '" + given
                        + "'. Use one of " + String.join(", ", new TreeSet<>(usual.keySet())) + ".");
            }
            named.put(key, checked(key, relation, dialect));
        });
    }

    private static List<String> checked(String key, String relation, Dialect dialect) {
        Lexer lexer = new Lexer(dialect.syntax()).reset(relation);
        List<String> parts = new ArrayList<>();
        for (int part = 0; part < 3; part++) {
            lexer.nextOrComment();
            if (!lexer.isName()) {
                break;
            }
            parts.add(lexer.text());
            if (lexer.nextOrComment() == TokenKind.END) {
                return parts;
            }
            if (!lexer.is('.')) {
                break;
            }
        }
        throw new InvalidInputException("'" + relation + "', given for " + key
                + ", is not the name of a table or view. Write database.schema.name, with SQL's quotes where needed.");
    }

    /** The table's name in SQL. */
    public String sql(String key) {
        return String.join(".", parts(key));
    }

    /** The parts of the table's name, each as it is written in SQL. */
    public List<String> parts(String key) {
        return named.getOrDefault(
                key, List.of(Objects.requireNonNull(usual.get(key), key).split("\\.")));
    }

    /** The statements that allow reading the table of this name, given the warehouse's words for reaching it. */
    public static List<String> grants(List<String> name, String onDatabase, String onSchema, String grantee) {
        List<String> privileges =
                List.of(onDatabase, onSchema, "SELECT ON TABLE").subList(3 - name.size(), 3);
        return IntStream.range(0, name.size())
                .mapToObj(i -> "GRANT " + privileges.get(i) + " " + String.join(".", name.subList(0, i + 1)) + " TO "
                        + grantee + ";")
                .toList();
    }

    /** Whether the options have put another relation in its place, which needs other grants. */
    public boolean isReplaced(String key) {
        return named.containsKey(key);
    }
}
