package dev.tidemark.live;

import dev.tidemark.sql.QuotedNames;
import java.util.List;
import java.util.Optional;

/** A warehouse's queries about tables. Rows name their table as {@link TableName#of} reads it. */
public interface CatalogSql {
    /**
     * A row for each column, with {@code column_name}, {@code ordinal_position}, {@code data_type}, {@code is_nullable}
     * and, where they apply, {@code partition_index} and a {@code table_id} that grows each time a table is replaced.
     */
    WarehouseQuery columns(List<TableName> tables);

    /** A row for each column of a key, with {@code constraint_name}, {@code column_name} and {@code key_sequence}. */
    List<WarehouseQuery> keys(List<TableName> tables);

    /** The query that shows one table's clustering; empty where {@link #columns} shows it already. */
    Optional<WarehouseQuery> clustering(TableName table);

    /** The clustering columns that these rows show, which are one table's from {@link #columns} or {@link #clustering}. */
    List<String> clusterBy(List<Row> rows);

    /** The expressions of a list in SQL. */
    static List<String> expressions(String list) {
        return QuotedNames.splitList(list);
    }
}
