package dev.tidemark.sql.tree;

import java.util.List;
import java.util.Optional;

/** A whole query: the statement, or what stands inside a pair of brackets, which its span leaves out. */
public record Query(Span span, Optional<With> with, QueryBody body, Optional<OrderBy> orderBy, Optional<Limit> limit)
        implements Node {
    @Override
    public List<Node> children() {
        return Children.of(with, body, orderBy, limit);
    }

    /** The CTEs that this query declares. */
    public List<Cte> ctes() {
        return with.map(With::ctes).orElse(List.of());
    }

    /** WITH. Snowflake lets a CTE refer to itself even when {@code recursive} is not written. */
    public record With(Span span, boolean recursive, List<Cte> ctes) implements Node {
        @Override
        public List<Node> children() {
            return Children.of(ctes);
        }
    }

    /** {@code name (columns) as (query)}. */
    public record Cte(Span span, Name name, List<Name> columns, Query query) implements Node {
        @Override
        public List<Node> children() {
            return List.of(query);
        }
    }

    /** LIMIT, OFFSET, FETCH or TOP. */
    public record Limit(Span span, Optional<Expr> count, Optional<Expr> offset) implements Node {
        @Override
        public List<Node> children() {
            return Children.sorted(count, offset);
        }
    }
}
