package dev.tidemark.sql.tree;

import java.util.List;

/** What produces a query's rows. */
public sealed interface QueryBody extends Node
        permits Select, QueryBody.SetOperation, QueryBody.Values, QueryBody.Nested {

    /** How a set operation combines rows. MINUS is {@code EXCEPT}. */
    enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** Two or more operands under one operator, from left to right. Where the operator changes, they nest. */
    record SetOperation(Span span, SetOperator operator, boolean all, boolean byName, List<QueryBody> operands)
            implements QueryBody {
        @Override
        public List<Node> children() {
            return Children.of(operands);
        }
    }

    /** VALUES. */
    record Values(Span span, List<Expr.Tuple> rows) implements QueryBody {
        @Override
        public List<Node> children() {
            return Children.of(rows);
        }
    }

    /** A query in brackets, which the span includes. */
    record Nested(Span span, Query query) implements QueryBody {
        @Override
        public List<Node> children() {
            return List.of(query);
        }
    }
}
