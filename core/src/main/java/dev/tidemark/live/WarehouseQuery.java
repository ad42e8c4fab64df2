package dev.tidemark.live;

/**
 * A query, with what to say when it fails.
 *
 * @param sql complete SQL, with no parameter
 * @param subject what it reads
 * @param grant the statements that an administrator runs to allow it
 */
public record WarehouseQuery(String sql, String subject, String grant) {}
