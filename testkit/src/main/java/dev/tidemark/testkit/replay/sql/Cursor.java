package dev.tidemark.testkit.replay.sql;

import java.util.List;

/** A position in a run of pieces. */
final class Cursor {
    private final List<Piece> pieces;
    private int at;

    Cursor(List<Piece> pieces) {
        this.pieces = pieces;
    }

    boolean hasNext() {
        return at < pieces.size();
    }

    Piece peek() {
        return peek(0);
    }

    /** The piece that far ahead, or behind when negative. */
    Piece peek(int distance) {
        int index = at + distance;
        return index >= 0 && index < pieces.size() ? pieces.get(index) : Piece.END;
    }

    Piece next() {
        Piece piece = peek();
        at++;
        return piece;
    }

    /** Moves past these words and symbols if they come next. */
    boolean accept(String... expected) {
        for (int i = 0; i < expected.length; i++) {
            if (!peek(i).is(expected[i])) {
                return false;
            }
        }
        at += expected.length;
        return true;
    }
}
