package dev.tidemark.live;

import dev.tidemark.model.DmlStats;
import dev.tidemark.model.Window;
import java.util.List;

/** A warehouse's own record of which tables were written to, which does not depend on any statement's text. */
public interface WriteLogSql {
    /**
     * Rows that name a table as {@link TableName#of} reads it, with its {@code inserts}, {@code updates},
     * {@code deletes} and {@code merges}, and a {@code table_id} where that changes each time the table is replaced.
     */
    WarehouseQuery writes(List<TableName> tables, Window window);

    /** The part of the logged writes that the statements have not shown already. */
    DmlStats unseen(DmlStats logged, DmlStats fromStatements);

    /** A sentence on how the log's entries are counted. */
    String countingRule();
}
