package dev.tidemark.sql.tree;

/**
 * A stretch of the parsed text, from a node's first token to its last. Comments around it are outside.
 *
 * @param start the offset of the first character
 * @param end the offset after the last character
 */
public record Span(int start, int end) {
    /** The stretch as written. */
    public String in(String sql) {
        return sql.substring(start, end);
    }

    /** Whether the other lies wholly within this one. */
    public boolean contains(Span other) {
        return start <= other.start && other.end <= end;
    }
}
