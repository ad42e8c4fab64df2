package dev.tidemark.plan.file;

import dev.tidemark.dialect.SyntaxFeature;
import dev.tidemark.sql.Lexer;
import dev.tidemark.sql.TokenKind;
import dev.tidemark.sql.tree.Span;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;

/** Compiled SQL without its white space, which Jinja adds and removes freely. */
final class Squeezed {
    private final String text;
    private final int[] offsets;

    /** For an opening bracket, the position after its closing one; for a closing bracket, minus one. */
    private final int[] jumps;

    Squeezed(String sql, Optional<Span> leftOut, Set<SyntaxFeature> syntax) {
        Span gap = leftOut.orElse(new Span(0, 0));
        StringBuilder kept = new StringBuilder(sql.length());
        int[] all = new int[sql.length()];
        for (int at = 0; at < sql.length(); at++) {
            if (!isSpace(sql.charAt(at)) && (at < gap.start() || at >= gap.end())) {
                all[kept.length()] = at;
                kept.append(sql.charAt(at));
            }
        }
        text = kept.toString();
        offsets = Arrays.copyOf(all, text.length());
        jumps = new int[text.length()];
        Deque<Integer> open = new ArrayDeque<>();
        for (Lexer lexer = new Lexer(syntax).reset(sql); lexer.next() != TokenKind.END; ) {
            int position = lexer.is('(') || lexer.is(')') ? Arrays.binarySearch(offsets, lexer.start()) : -1;
            if (position >= 0 && lexer.is('(')) {
                open.push(position);
            } else if (position >= 0 && !open.isEmpty()) {
                jumps[open.pop()] = position + 1;
                jumps[position] = -1;
            }
        }
    }

    static boolean isSpace(char character) {
        return character <= ' '
                || character == '\uFEFF'
                || (character > 127 && (Character.isWhitespace(character) || Character.isSpaceChar(character)));
    }

    String text() {
        return text;
    }

    /** The position of the first character that is kept at or after the offset. */
    int position(int offset) {
        int found = Arrays.binarySearch(offsets, offset);
        return found >= 0 ? found : -found - 1;
    }

    /** Where the positions stand in the SQL. There must be at least one. */
    Span span(int from, int to) {
        return new Span(offsets[from], offsets[to - 1] + 1);
    }

    /** The position after the character or the pair of brackets here; negative at a closing bracket and at the end. */
    int step(int position) {
        if (position == text.length()) {
            return -1;
        }
        return jumps[position] == 0 ? position + 1 : jumps[position];
    }
}
