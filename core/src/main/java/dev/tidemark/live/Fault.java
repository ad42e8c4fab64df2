package dev.tidemark.live;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What a failed query calls for. */
public enum Fault {
    /** The object is missing or not granted, which warehouses do not tell apart. */
    DENIED,
    /** The same query may succeed on a shorter time range. */
    TOO_MUCH_DATA,
    /** The same query may succeed on a new connection. */
    PASSING,
    /** It ran out of time. */
    TIMEOUT,
    /** No connection could be had, and trying again would not help. */
    NO_CONNECTION,
    /** Anything else. */
    OTHER;

    private static final int DEEPEST_CAUSE = 20;

    /** The fault as JDBC's own classes and the standard SQL states give it. */
    public static Fault standard(SQLException error) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        if (error instanceof java.sql.SQLTimeoutException) {
            return TIMEOUT;
        }
        // 08004 is a server that refuses the connection, and class 28 one that refuses the credentials.
        if (state.startsWith("28") || state.equals("08004")) {
            return NO_CONNECTION;
        }
        if (state.equals("42501") || state.equals("42S02") || state.equals("42P01")) {
            return DENIED;
        }
        boolean passing = state.startsWith("08")
                || state.equals("40001")
                || error instanceof java.sql.SQLTransientException
                || error instanceof java.sql.SQLRecoverableException
                || causes(error).stream().anyMatch(IOException.class::isInstance);
        return passing ? PASSING : OTHER;
    }

    /** Whether the error's message holds one of these phrases, which are given in lower case. */
    public static boolean mentions(SQLException error, String... phrases) {
        String message = String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT);
        return Arrays.stream(phrases).anyMatch(message::contains);
    }

    /** The error and its causes, outermost first. */
    static List<Throwable> causes(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = error; link != null && chain.size() < DEEPEST_CAUSE; link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }
}
