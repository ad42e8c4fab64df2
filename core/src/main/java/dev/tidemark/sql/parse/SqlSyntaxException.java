package dev.tidemark.sql.parse;

import dev.tidemark.error.TidemarkException;

/** The text is not a query that the parser understands, or is past one of its limits. The message holds no SQL. */
public final class SqlSyntaxException extends TidemarkException {
    private static final long serialVersionUID = 1L;

    private final int offset;
    private final boolean pastLimit;

    private SqlSyntaxException(String message, int offset, boolean pastLimit) {
        super(message);
        this.offset = offset;
        this.pastLimit = pastLimit;
    }

    static SqlSyntaxException invalid(String problem, int offset) {
        return new SqlSyntaxException(problem, offset, false);
    }

    static SqlSyntaxException tooDeep(int offset) {
        return new SqlSyntaxException("the SQL nests more than " + SqlParser.MAX_DEPTH + " levels deep", offset, true);
    }

    static SqlSyntaxException tooLong() {
        return new SqlSyntaxException("the SQL is longer than " + SqlParser.MAX_LENGTH + " characters", 0, true);
    }

    /** Where in the text the parser stopped. */
    public int offset() {
        return offset;
    }

    /** Whether the text was refused for its size or nesting, and may well be valid. */
    public boolean pastLimit() {
        return pastLimit;
    }
}
