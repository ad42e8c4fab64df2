package dev.tidemark.live;

import dev.tidemark.cost.Metering;
import dev.tidemark.dbt.DbtProject;
import dev.tidemark.dialect.Dialect;
import dev.tidemark.evidence.Evidence;
import dev.tidemark.model.Diagnostic;
import dev.tidemark.model.Window;
import dev.tidemark.spi.HistoryRequest;
import dev.tidemark.spi.HistorySink;
import dev.tidemark.spi.HistoryStamp;
import dev.tidemark.spi.LiveHistory;
import dev.tidemark.spi.LiveOptions;
import dev.tidemark.spi.ProbeRequest;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A live history behind a data source. Safe to share between threads. */
public final class JdbcHistory implements LiveHistory {
    private static final String NO_BILLING = "BILLING_UNAVAILABLE";
    private static final Window NO_TIME = new Window(Instant.EPOCH, Instant.EPOCH);

    private final DataSource dataSource;
    private final LiveOptions options;
    private final WarehouseSql sql;

    // Remembered so that a cache, which reads day by day, asks once; stamp() asks afresh.
    private volatile @Nullable Billing billing;

    /** Whether the billing tables can be read, and if not, why. */
    private record Billing(Optional<Diagnostic> obstacle) {
        boolean readable() {
            return obstacle.isEmpty();
        }
    }

    public JdbcHistory(DataSource dataSource, LiveOptions options, WarehouseSql sql) {
        this.dataSource = dataSource;
        this.options = options;
        this.sql = sql;
    }

    @Override
    public Dialect dialect() {
        return sql.dialect();
    }

    @Override
    public void read(HistoryRequest request, HistorySink sink) {
        Reduction reduction = new Reduction(sql.history(), dialect(), request.project());
        Consumer<List<Row>> send = rows -> rows.forEach(row -> new ShapeRow(row).send(sql.history(), sink));
        try (WarehouseSession session = session()) {
            Billing known = billing;
            Billing checked = known == null ? checkBilling(session, request.window()) : known;
            checked.obstacle().ifPresent(sink::diagnostic);
            AtomicReference<Instant> reached =
                    new AtomicReference<>(request.window().from());
            Function<Window, WarehouseQuery> query = slice -> {
                reached.set(slice.from());
                return reduction.slice(slice, checked.readable());
            };
            try {
                session.querySlices(request.window(), query, send);
            } catch (QueryFailure e) {
                if (e.fault() != Fault.TOO_MUCH_DATA || !checked.readable()) {
                    throw e;
                }
                // Bills are read by the day, which halving does not shrink.
                sink.diagnostic(
                        Diagnostic.of(NO_BILLING, "A day of the bill is too much data, so later runs have none."));
                Window rest = new Window(
                        Objects.requireNonNull(reached.get()), request.window().to());
                session.querySlices(rest, slice -> reduction.slice(slice, /* billed= */ false), send);
            }
        }
    }

    private Billing checkBilling(WarehouseSession session, Window window) {
        Optional<Diagnostic> obstacle = Optional.empty();
        try {
            session.query(sql.history().billingCheck(window));
        } catch (QueryFailure e) {
            obstacle = Optional.of(e.asDiagnostic(NO_BILLING, sql.history().withoutBilling()));
        }
        Billing checked = new Billing(obstacle);
        billing = checked;
        return checked;
    }

    @Override
    public Optional<Metering> metering() {
        Billing known = billing;
        return sql.history().metering(known != null && known.readable());
    }

    @Override
    public Optional<HistoryStamp> stamp(HistoryRequest request) {
        try (WarehouseSession session = session()) {
            boolean billed = checkBilling(session, request.window()).readable();
            Row identity =
                    session.query(sql.history().identity(request.window())).get(0);
            // The query itself covers the tables' names, the project's words and this release's way of reducing.
            String query = new Reduction(sql.history(), dialect(), request.project())
                    .slice(NO_TIME, billed)
                    .sql();
            return Optional.of(HistoryStamp.builder()
                    .scope(String.join("\n", session.address(), identity.text("reader"), query))
                    .now(Instant.ofEpochMilli(identity.count("now_ms")))
                    .build());
        }
    }

    @Override
    public DbtProject describe(DbtProject project) {
        try (WarehouseSession session = session()) {
            return new CatalogReader(session, sql.catalog(), dialect(), project).describe();
        }
    }

    @Override
    public DbtProject describeLayouts(DbtProject project, Set<String> nodeIds) {
        try (WarehouseSession session = session()) {
            return new CatalogReader(session, sql.catalog(), dialect(), project).describeLayouts(nodeIds);
        }
    }

    @Override
    public Evidence addUnseenWrites(HistoryRequest request, Evidence evidence) {
        try (WarehouseSession session = session()) {
            return UnseenWrites.add(session, sql.writeLog(), dialect(), request, evidence);
        }
    }

    @Override
    public Evidence probe(List<ProbeRequest> requests) {
        try (WarehouseSession session = session()) {
            return new Prober(session, dialect(), sql.probes()).run(requests);
        }
    }

    private WarehouseSession session() {
        return new WarehouseSession(dataSource, sql.client(), options);
    }
}
