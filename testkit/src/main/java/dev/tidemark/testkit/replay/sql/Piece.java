package dev.tidemark.testkit.replay.sql;

import dev.tidemark.dialect.SyntaxFeature;
import dev.tidemark.error.InvalidInputException;
import dev.tidemark.sql.Lexer;
import dev.tidemark.sql.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A token, or a pair of brackets with the pieces between them.
 *
 * @param kind {@code SYMBOL} for brackets
 * @param text the token as written, or the opening bracket
 * @param inner what the brackets hold; empty for a token
 */
record Piece(TokenKind kind, String text, List<Piece> inner) {
    static final Piece END = new Piece(TokenKind.END, "", List.of());

    private static final int DEEPEST = 200;
    private static final String OPENING = "([{";
    private static final String CLOSING = ")]}";

    /** The pieces of the text, without its comments. */
    static List<Piece> read(String sql, Set<SyntaxFeature> syntax) {
        return read(new Lexer(syntax).reset(sql), "", 0);
    }

    private static List<Piece> read(Lexer lexer, String closing, int depth) {
        if (depth > DEEPEST) {
            throw new InvalidInputException("The SQL nests more than " + DEEPEST + " brackets. Use CTEs instead.");
        }
        List<Piece> pieces = new ArrayList<>();
        while (true) {
            TokenKind kind = lexer.next();
            String text = lexer.text();
            boolean closes = kind == TokenKind.END || (kind == TokenKind.SYMBOL && CLOSING.contains(text));
            if (kind == TokenKind.UNTERMINATED || (closes && !text.equals(closing))) {
                throw new InvalidInputException(
                        "The SQL has a bracket, a quote or a comment that is not closed or not opened. Mend it.");
            }
            if (closes) {
                return pieces;
            }
            int bracket = kind == TokenKind.SYMBOL ? OPENING.indexOf(text) : -1;
            pieces.add(new Piece(
                    kind,
                    text,
                    bracket < 0 ? List.of() : read(lexer, CLOSING.substring(bracket, bracket + 1), depth + 1)));
        }
    }

    /** The runs of pieces between separators; none for no pieces. */
    static List<List<Piece>> split(List<Piece> pieces, String separator) {
        List<List<Piece>> parts = new ArrayList<>();
        int from = 0;
        for (int i = 0; i <= pieces.size(); i++) {
            if (i == pieces.size() ? i > from : pieces.get(i).is(separator)) {
                parts.add(pieces.subList(from, i));
                from = i + 1;
            }
        }
        return parts;
    }

    /** Whether this is that keyword, symbol or opening bracket. */
    boolean is(String wordOrSymbol) {
        return (kind == TokenKind.WORD || kind == TokenKind.SYMBOL) && text.equalsIgnoreCase(wordOrSymbol);
    }

    boolean isName() {
        return kind == TokenKind.WORD || kind == TokenKind.QUOTED_NAME;
    }

    /** An unquoted word in lower case; empty for anything else. */
    String word() {
        return kind == TokenKind.WORD ? text.toLowerCase(Locale.ROOT) : "";
    }

    /** A name without its quotes. */
    String name() {
        if (kind != TokenKind.QUOTED_NAME) {
            return text;
        }
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    /** What the brackets hold, split at its commas. */
    List<List<Piece>> arguments() {
        return split(inner, ",");
    }
}
