package dev.tidemark.live;

/** SQL expressions that cut a statement's text down to what the scan looks at. */
record TextShapes(TextSql sql) {
    private static final String VERB = "(create|replace|insert|update|delete|merge|copy|truncate)";
    private static final String BEFORE_TARGET =
            "(or|replace|alter|refresh|local|global|temp|temporary|transient|volatile"
                + "|secure|recursive|external|iceberg|dynamic|hybrid|materialized|streaming|table|view|overwrite|with"
                + "|schema|evolution|into|from|if|not|exists)";

    /** The block comments that hold a JSON object, among a few stray symbols. */
    String jsonComments(String text) {
        String comment = sql.blockCommentRestPattern();
        return sql.keepFirstGroup(
                text,
                "(/\\*\\s*\\{" + comment + ")|/\\*" + comment + "|" + sql.lineCommentPattern() + "|" + stringOrName()
                        + "|" + sql.plainTextPattern(),
                "");
    }

    /** A value that can stand in a list of executions. */
    String withoutSeparators(String value) {
        return "replace(replace(" + value + ", ',', ' '), ';', ' ')";
    }

    /** Holds for a write that makes a relation, or that names one of dbt's temporary ones. */
    String looksLikeBuild(String head, String code) {
        return sql.find(head, "^[ (]*(create|replace)") + " || " + sql.find(code, ProjectWords.DBT_SUFFIX) + " <> ''";
    }

    /** The text with no comment, and spaces for its line breaks. A space follows each string and quoted name. */
    String withoutComments(String text) {
        return sql.keepFirstGroup(
                text,
                "(" + stringOrName() + ")|/\\*" + sql.blockCommentRestPattern() + "|" + sql.lineCommentPattern()
                        + "|\\s\\s+|[\\t\\n\\r]",
                " ");
    }

    /** Text from {@link #withoutComments} with a 0 for each literal, and for each list of them. */
    String withoutLiterals(String code) {
        // One replacement serves every match, so what is matched only to be kept gets a 0 too, and loses it again.
        String marked = sql.keepFirstGroup(
                code,
                "(" + quotedName() + "|[$][0-9]+)|" + sql.stringPattern() + "|\\b[0-9]+(\\.[0-9]+){0,1}\\b",
                " 0");
        String named = "replace(" + marked + ", '" + sql.nameQuote() + " 0 ', '" + sql.nameQuote() + " ')";
        return sql.keepFirstGroup(named, "( 0|[$][0-9]+)([ ,0]*, *0\\b| 0\\b)", "");
    }

    /** The start of a write, through the name of its target; empty for any other statement. */
    String head(String code) {
        String name = "([a-z0-9_$]+|" + quotedName() + ")";
        return sql.find(
                code, "^[ (]*" + VERB + "\\b( +" + BEFORE_TARGET + "\\b)* *" + name + "( *\\.[ .]*" + name + ")*");
    }

    /** The head, or nothing if it is that of an insert into several tables, which must be kept whole. */
    String singleTarget(String head) {
        return sql.keepFirstGroup(head, "()^[ (]*insert( +overwrite){0,1} +(all|first)$", "");
    }

    /** The last part of the target's name as {@link ProjectWords#built} has it, without a suffix of dbt's. */
    String target(String head) {
        String name = sql.find(head, "([a-z0-9_$]+|" + quotedName() + ")$");
        return sql.keepFirstGroup(
                "lower(" + name + ")", "()" + ProjectWords.DBT_SUFFIX + ".*|" + ProjectWords.NOT_IN_WORD, "");
    }

    /** What tells one kind of write from another after the head. */
    String writeDetails(String code) {
        return "' ' || " + sql.find(code, "\\breplace +(where|on|using)\\b");
    }

    /** Holds if the text has a word that a write would have. */
    String mayWrite(String code) {
        return sql.find(code, "\\b" + VERB + " +[^ (]") + " <> ''";
    }

    /** The text's words in lower case, as an array. */
    String words(String code) {
        return "split("
                + sql.keepFirstGroup(
                        "lower(" + code + ")", "()" + ProjectWords.DBT_SUFFIX + "|" + ProjectWords.NOT_IN_WORD, " ")
                + ", ' ')";
    }

    private String stringOrName() {
        return sql.stringPattern() + "|" + quotedName();
    }

    private String quotedName() {
        char quote = sql.nameQuote();
        return "(" + quote + "[^" + quote + "]*" + quote + ")+";
    }
}
