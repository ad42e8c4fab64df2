package dev.tidemark.databricks;

import dev.tidemark.live.Fault;
import java.sql.SQLException;

/** What the errors of Databricks and its driver call for. The driver's SQL states are coarse, so the text comes first. */
final class DatabricksFaults {
    private DatabricksFaults() {}

    static Fault of(SQLException error) {
        if (Fault.mentions(error, "too much data", "maxresultsize")) {
            return Fault.TOO_MUCH_DATA;
        }
        if (Fault.mentions(
                error,
                "insufficient_permissions",
                "permission_denied",
                "table_or_view_not_found",
                "schema_not_found",
                "catalog_not_found",
                "no_such_catalog")) {
            return Fault.DENIED;
        }
        if (Fault.mentions(error, "invalid access token", "unauthorized", "invalid_client")) {
            return Fault.NO_CONNECTION;
        }
        return Fault.mentions(error, "temporarily_unavailable", "too many requests", "invalid sessionhandle")
                ? Fault.PASSING
                : Fault.standard(error);
    }
}
