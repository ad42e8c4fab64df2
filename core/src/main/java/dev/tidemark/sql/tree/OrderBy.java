package dev.tidemark.sql.tree;

import java.util.List;

/** ORDER BY. On a query it also stands for Spark's SORT BY, CLUSTER BY and DISTRIBUTE BY, which change no row. */
public record OrderBy(Span span, List<Item> items) implements Node {
    @Override
    public List<Node> children() {
        return Children.of(items);
    }

    /** Where NULLs sort. */
    public enum Nulls {
        DEFAULT,
        FIRST,
        LAST
    }

    /** One sort key. In {@code order by all} it is a {@link Expr.Literal} of kind {@code KEYWORD}. */
    public record Item(Span span, Expr expr, boolean descending, Nulls nulls) implements Node {
        @Override
        public List<Node> children() {
            return List.of(expr);
        }
    }
}
