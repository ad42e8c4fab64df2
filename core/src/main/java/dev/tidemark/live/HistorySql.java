package dev.tidemark.live;

import dev.tidemark.cost.Metering;
import dev.tidemark.model.Window;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** A warehouse's queries on its statements. */
public interface HistorySql {
    /**
     * The window's statements, with {@code statement_id}, {@code start_ms}, {@code succeeded}, {@code body} (empty when
     * hidden), {@code statement_type}, {@code session_id}, {@code database_name}, {@code schema_name},
     * {@code tag_node_id}, {@code tag_model}, {@code tag_version}, {@code bytes}, {@code millis}, {@code rows_written},
     * {@code warehouse_size}, {@code warehouse_type}, and {@code units} and {@code cost} in billionths.
     *
     * @param billed whether to read the billing tables as well
     */
    WarehouseQuery statements(Window window, boolean billed);

    /** A query with no rows, which fails if the billing tables cannot be read. */
    WarehouseQuery billingCheck(Window window);

    /** Whether the export query reads them, which it may only if the grant for the history covers them too. */
    boolean exportsBilling();

    /** What the report lacks without them, as a sentence. */
    String withoutBilling();

    /** What units and costs mean, with the billing tables or without. */
    Optional<Metering> metering(boolean billed);

    /** The units of a statement that has none on a bill, from its row's {@code warehouse_size} and type. */
    default OptionalDouble unbilledUnits(Row row, Duration executionTime) {
        return OptionalDouble.empty();
    }

    /** One row with {@code now_ms}, and a {@code reader} that differs between accounts and between views of them. */
    WarehouseQuery identity(Window window);

    TextSql text();
}
