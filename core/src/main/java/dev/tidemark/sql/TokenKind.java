package dev.tidemark.sql;

/** The kinds of token in SQL text. */
public enum TokenKind {
    /** A keyword or an unquoted name. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** An operator or a punctuation mark. */
    SYMBOL,
    LINE_COMMENT,
    BLOCK_COMMENT,
    /** A string, quoted name or comment that the text ends inside of. */
    UNTERMINATED,
    END
}
