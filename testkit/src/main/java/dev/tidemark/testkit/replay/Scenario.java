package dev.tidemark.testkit.replay;

import dev.tidemark.error.InvalidInputException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A story of changes to a model's inputs, with runs in between. Each stock scenario loads eight days of rows, builds the
 * model, runs it after an ordinary day, after its own event, and after another ordinary day.
 */
public final class Scenario {
    private final String name;
    private final Consumer<Stage> script;

    private Scenario(String name, Consumer<Stage> script) {
        this.name = name;
        this.script = script;
    }

    /**
     * A scenario of your own, whose script changes the inputs and calls {@link Stage#run} at least twice. The script
     * may be played more than once, so it should keep no state.
     */
    public static Scenario of(String name, Consumer<Stage> script) {
        return new Scenario(name, script);
    }

    /** New rows, each later than all before it. */
    public static Scenario inOrderInserts() {
        return StockScenarios.outage("in-order inserts", 1);
    }

    /** New rows whose watermark equals the latest one already loaded. */
    public static Scenario ties() {
        return StockScenarios.insertsBehind("ties at the watermark", Duration.ZERO);
    }

    /** New rows dated that long before the latest one already loaded. Try a time inside and one outside the lookback. */
    public static Scenario lateRows(Duration lateness) {
        if (lateness.isNegative() || lateness.isZero()) {
            throw new InvalidInputException("Rows cannot be " + lateness + " late. Give a positive duration.");
        }
        return StockScenarios.insertsBehind("rows " + StockScenarios.inWords(lateness) + " late", lateness);
    }

    /** Old rows get new values, but for their keys, times and constant columns, and their watermark moves. */
    public static Scenario updates() {
        return StockScenarios.updates();
    }

    /** Old rows are deleted. */
    public static Scenario deletes() {
        return StockScenarios.deletes();
    }

    /** New rows carry keys that old rows have. */
    public static Scenario repeatedKeys() {
        return StockScenarios.repeatedKeys();
    }

    /** New rows have NULL in a column of their key. */
    public static Scenario nullKeys() {
        return StockScenarios.nullKeys();
    }

    /** Rows arrive that are dated a year ahead. */
    public static Scenario futureDatedRows() {
        return StockScenarios.futureDatedRows("rows dated a year ahead", Duration.ofDays(365), 1);
    }

    /** The model is first built while its inputs, but for lookup tables, are empty. */
    public static Scenario emptyFirstLoad() {
        return StockScenarios.emptyFirstLoad();
    }

    /** Rows go on arriving for that many days with no run. */
    public static Scenario outage(int days) {
        if (days < 1 || days > 366) {
            throw new InvalidInputException("An outage cannot last " + days + " days. Give 1 to 366.");
        }
        return StockScenarios.outage("an outage of " + StockScenarios.inWords(Duration.ofDays(days)), days);
    }

    /** The model runs again when nothing has changed. */
    public static Scenario rerun() {
        return StockScenarios.rerun();
    }

    /** Rows of the inputs that have no watermark get new values. */
    public static Scenario changedLookup() {
        return StockScenarios.changedLookup();
    }

    /** Each input with a watermark gains a column, with a value in every row, old and new. */
    public static Scenario addedColumn() {
        return StockScenarios.addedColumn();
    }

    /** Each input with a column of this name loses it. */
    public static Scenario removedColumn(String column) {
        return StockScenarios.removedColumn(column);
    }

    /** What results call it. */
    public String name() {
        return name;
    }

    Consumer<Stage> script() {
        return script;
    }

    @Override
    public String toString() {
        return name;
    }
}
