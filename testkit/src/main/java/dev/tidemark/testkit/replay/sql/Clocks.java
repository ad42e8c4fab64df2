package dev.tidemark.testkit.replay.sql;

import dev.tidemark.dialect.SyntaxFeature;
import dev.tidemark.sql.Lexer;
import dev.tidemark.sql.TokenKind;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;

/** Puts a set time in place of the functions that read the warehouse's clock. */
public final class Clocks {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final Set<String> KEYWORDS = Set.of("current_date", "current_timestamp", "localtimestamp");
    private static final Set<String> FUNCTIONS = Set.of("now", "getdate", "sysdate", "systimestamp", "curdate");

    private Clocks() {}

    /** A timestamp literal that every engine reads. */
    public static String literal(LocalDateTime time) {
        return "timestamp '" + TIMESTAMP.format(time).replace(".000000", "") + "'";
    }

    /** The SQL with each reading of the clock replaced by this time, in UTC. */
    public static String freeze(String sql, Set<SyntaxFeature> syntax, LocalDateTime now) {
        StringBuilder frozen = new StringBuilder();
        Lexer lexer = new Lexer(syntax).reset(sql);
        int copied = 0;
        boolean namesAColumn = false;
        while (lexer.next() != TokenKind.END) {
            String word = lexer.kind() == TokenKind.WORD ? lexer.text().toLowerCase(Locale.ROOT) : "";
            if (!namesAColumn && (KEYWORDS.contains(word) || FUNCTIONS.contains(word))) {
                int start = lexer.start();
                int wordEnd = lexer.end();
                int end = endOfCall(lexer).orElse(wordEnd);
                if (end > wordEnd || KEYWORDS.contains(word)) {
                    boolean date = word.equals("current_date") || word.equals("curdate");
                    frozen.append(sql, copied, start).append(date ? "date '" + now.toLocalDate() + "'" : literal(now));
                    copied = end;
                }
                lexer.seek(end);
            }
            namesAColumn = lexer.is('.') || lexer.is("as");
        }
        return frozen.append(sql, copied, sql.length()).toString();
    }

    /** Where the brackets end, if they come next and hold at most a precision. */
    private static OptionalInt endOfCall(Lexer lexer) {
        lexer.next();
        if (!lexer.is('(')) {
            return OptionalInt.empty();
        }
        if (lexer.next() == TokenKind.NUMBER) {
            lexer.next();
        }
        return lexer.is(')') ? OptionalInt.of(lexer.end()) : OptionalInt.empty();
    }
}
