package dev.tidemark.databricks;

import dev.tidemark.live.TextSql;

/**
 * Databricks' regular expressions, which are Java's. Repeated groups are possessive, or a long statement would
 * overflow the stack. Patterns are raw strings, so they spell an apostrophe {@code \x27}.
 */
final class DatabricksText implements TextSql {
    private static final String IN_COMMENT = "[^*/]++|\\*(?!/)|/(?!\\*)";

    @Override
    public String keepFirstGroup(String subjectSql, String pattern, String suffix) {
        return "regexp_replace(" + subjectSql + ", r'(?is)" + pattern + "', r'$1" + suffix + "')";
    }

    @Override
    public String firstGroup(String subjectSql, String pattern) {
        return "regexp_extract(" + subjectSql + ", r'(?is)" + pattern + "', 1)";
    }

    @Override
    public String joinAll(String sql) {
        return "array_join(collect_list(" + sql + "), ';')";
    }

    @Override
    public char nameQuote() {
        return '`';
    }

    @Override
    public String stringPattern() {
        return "\\br\\x27[^\\x27]*+\\x27|\\br\"[^\"]*+\"|\\x27(?:[^\\x27\\\\]++|\\\\.)*+\\x27|\"(?:[^\"\\\\]++|\\\\.)*+\"";
    }

    @Override
    public String lineCommentPattern() {
        return "--[^\\n\\r]*";
    }

    /** Comments nest. One level is all that a pattern can follow cheaply, and all that commenting out code makes. */
    @Override
    public String blockCommentRestPattern() {
        return "(?:" + IN_COMMENT + "|/\\*(?:" + IN_COMMENT + ")*+\\*/)*+\\*/";
    }

    @Override
    public String plainTextPattern() {
        return "(?:[^\\x27\"`/r-]++|r(?![\\x27\"]))++";
    }
}
