package dev.tidemark.live;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A warehouse module's way of sending a query, and of understanding its driver's errors. */
public interface Client {
    /**
     * Sends the SQL as it is, and leaves the connection open. A statement with no result gives no rows.
     *
     * @throws SQLException the driver's own exception, or a runtime exception that has it as a cause
     */
    List<Row> query(Connection connection, String sql, Exchange exchange) throws SQLException;

    /** What the error calls for. */
    Fault fault(SQLException error);

    /** The caller's part in one query. */
    interface Exchange {
        /** Must be called before the statement is executed. */
        void prepare(Statement statement) throws SQLException;

        /** Reads the whole result. */
        List<Row> read(ResultSet result) throws SQLException;
    }
}
