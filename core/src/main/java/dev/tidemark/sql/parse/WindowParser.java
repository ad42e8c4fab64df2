package dev.tidemark.sql.parse;

import dev.tidemark.sql.tree.Expr;
import dev.tidemark.sql.tree.Name;
import dev.tidemark.sql.tree.OrderBy;
import dev.tidemark.sql.tree.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Windows and sort orders. */
final class WindowParser {
    private static final Set<String> UNITS = Keywords.words("rows range groups");
    private static final Set<String> QUERY_ORDERS = Keywords.words("order cluster distribute sort");

    private final Tokens in;
    private final Grammar grammar;

    WindowParser(Tokens in, Grammar grammar) {
        this.in = in;
        this.grammar = grammar;
    }

    /** The WINDOW clause, if it is next. */
    List<Window.Definition> definitions() {
        return in.accept("window") ? in.list(this::definition) : List.of();
    }

    private Window.Definition definition() {
        int start = in.start();
        Name name = in.name();
        in.expect("as");
        Window window = window();
        return new Window.Definition(in.since(start), name, window);
    }

    Window window() {
        int start = in.start();
        if (!in.accept("(")) {
            if (!Keywords.atName(in)) {
                throw in.expected("a window");
            }
            Name name = in.name();
            return new Window(name.span(), Optional.of(name), List.of(), Optional.empty(), Optional.empty());
        }
        Optional<Name> base =
                Keywords.atName(in) && !UNITS.contains(in.word(0)) ? Optional.of(in.name()) : Optional.empty();
        boolean partitioned = in.accept("partition", "by") || in.accept("distribute", "by");
        List<Expr> partitionBy = partitioned ? in.list(grammar::expression) : List.of();
        Optional<OrderBy> orderBy = orderBy();
        Optional<Window.Frame> frame = UNITS.contains(in.word(0)) ? Optional.of(frame()) : Optional.empty();
        in.expect(")");
        return new Window(in.since(start), base, partitionBy, orderBy, frame);
    }

    private Window.Frame frame() {
        int start = in.start();
        Window.Unit unit = Window.Unit.valueOf(in.take().toUpperCase(Locale.ROOT));
        List<Expr> distances = new ArrayList<>();
        boolean between = in.accept("between");
        Window.Bound from = bound(distances);
        Window.Bound to = Window.Bound.CURRENT_ROW;
        if (between) {
            in.expect("and");
            to = bound(distances);
        }
        return new Window.Frame(in.since(start), unit, from, to, List.copyOf(distances));
    }

    private Window.Bound bound(List<Expr> distances) {
        if (in.accept("current", "row")) {
            return Window.Bound.CURRENT_ROW;
        }
        boolean unbounded = in.accept("unbounded");
        if (!unbounded) {
            distances.add(grammar.operators.value());
        }
        if (in.accept("preceding")) {
            return unbounded ? Window.Bound.UNBOUNDED_PRECEDING : Window.Bound.PRECEDING;
        }
        in.expect("following");
        return unbounded ? Window.Bound.UNBOUNDED_FOLLOWING : Window.Bound.FOLLOWING;
    }

    /** ORDER BY, if it is next. */
    Optional<OrderBy> orderBy() {
        int start = in.start();
        if (!in.accept("order", "by") && !in.accept("sort", "by")) {
            return Optional.empty();
        }
        List<OrderBy.Item> items = in.list(this::item);
        return Optional.of(new OrderBy(in.since(start), items));
    }

    /** All the clauses that arrange a query's rows, as one. */
    Optional<OrderBy> queryOrder() {
        int start = in.start();
        List<OrderBy.Item> items = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        while (QUERY_ORDERS.contains(in.word(0)) && seen.add(in.word(0))) {
            in.take();
            in.expect("by");
            items.addAll(in.list(this::item));
        }
        return items.isEmpty() ? Optional.empty() : Optional.of(new OrderBy(in.since(start), List.copyOf(items)));
    }

    private OrderBy.Item item() {
        int start = in.start();
        Expr expr = in.at("all") ? grammar.operands.keyword() : grammar.expression();
        boolean descending = !in.accept("asc") && in.accept("desc");
        OrderBy.Nulls nulls = OrderBy.Nulls.DEFAULT;
        if (in.accept("nulls", "first")) {
            nulls = OrderBy.Nulls.FIRST;
        } else if (in.accept("nulls", "last")) {
            nulls = OrderBy.Nulls.LAST;
        }
        return new OrderBy.Item(in.since(start), expr, descending, nulls);
    }
}
