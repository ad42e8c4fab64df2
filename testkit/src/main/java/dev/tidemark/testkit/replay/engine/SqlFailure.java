package dev.tidemark.testkit.replay.engine;

import dev.tidemark.error.TidemarkException;
import java.sql.SQLException;

/** The engine rejected a statement, or dbt would have refused to go on. */
public final class SqlFailure extends TidemarkException {
    private static final long serialVersionUID = 1L;
    private static final int LONGEST = 400;

    SqlFailure(String message) {
        super(message);
    }

    /** Keeps the first line of the engine's message; the rest repeats the SQL. */
    public SqlFailure(SQLException cause) {
        super(firstLine(String.valueOf(cause.getMessage())), cause);
    }

    private static String firstLine(String message) {
        String line = message.lines()
                .filter(text -> !text.contains("unsuccessful or closed pending query"))
                .findFirst()
                .orElse(message)
                .replaceFirst("^Error: ", "");
        return line.length() > LONGEST ? line.substring(0, LONGEST) + "..." : line;
    }
}
