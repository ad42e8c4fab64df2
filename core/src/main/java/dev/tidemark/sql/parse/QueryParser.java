package dev.tidemark.sql.parse;

import dev.tidemark.sql.tree.Expr;
import dev.tidemark.sql.tree.Name;
import dev.tidemark.sql.tree.OrderBy;
import dev.tidemark.sql.tree.Query;
import dev.tidemark.sql.tree.QueryBody;
import dev.tidemark.sql.tree.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** WITH, set operations, VALUES and LIMIT. */
final class QueryParser {
    private record Operator(QueryBody.SetOperator kind, boolean all, boolean byName) {}

    private final Tokens in;
    private final Grammar grammar;

    QueryParser(Tokens in, Grammar grammar) {
        this.in = in;
        this.grammar = grammar;
    }

    Query query() {
        in.enter();
        int start = in.start();
        Optional<Query.With> with = in.at("with") ? Optional.of(with()) : Optional.empty();
        QueryBody body = chain(() -> chain(this::operand, "intersect"), "union", "except", "minus");
        Optional<OrderBy> orderBy = grammar.windows.queryOrder();
        Optional<Query.Limit> limit = limit();
        in.leave();
        return new Query(in.since(start), with, body, orderBy, limit);
    }

    Query bracketedQuery() {
        return in.bracketed(this::query);
    }

    Expr.Subquery subquery() {
        int start = in.start();
        Query query = bracketedQuery();
        return new Expr.Subquery(in.since(start), query);
    }

    private Query.With with() {
        int start = in.start();
        in.expect("with");
        boolean recursive = !in.word(1).equals("as") && in.accept("recursive");
        List<Query.Cte> ctes = new ArrayList<>();
        do {
            ctes.add(cte());
            // Snowflake lets a comma follow the last one.
        } while (in.accept(",") && !in.at("select"));
        return new Query.With(in.since(start), recursive, List.copyOf(ctes));
    }

    private Query.Cte cte() {
        int start = in.start();
        if (!Keywords.atName(in)) {
            throw in.expected("the name of a CTE");
        }
        Name name = in.name();
        List<Name> columns = in.at("(") && !Keywords.atBracketedQuery(in, 0) ? in.bracketedList(in::name) : List.of();
        in.accept("as");
        if (!in.accept("not", "materialized")) {
            in.accept("materialized");
        }
        Query query = bracketedQuery();
        return new Query.Cte(in.since(start), name, columns, query);
    }

    private QueryBody chain(Supplier<QueryBody> operand, String... keywords) {
        List<QueryBody> operands = new ArrayList<>();
        operands.add(operand.get());
        Operator current = null;
        while (Arrays.asList(keywords).contains(in.word(0))) {
            Operator next = operator();
            if (current != null && !current.equals(next)) {
                operands = new ArrayList<>(List.of(combine(current, operands)));
            }
            current = next;
            operands.add(operand.get());
        }
        return current == null ? operands.get(0) : combine(current, operands);
    }

    private Operator operator() {
        QueryBody.SetOperator kind = switch (in.take()) {
            case "union" -> QueryBody.SetOperator.UNION;
            case "intersect" -> QueryBody.SetOperator.INTERSECT;
            default -> QueryBody.SetOperator.EXCEPT;
        };
        boolean all = !in.accept("distinct") && in.accept("all");
        return new Operator(kind, all, in.accept("by", "name"));
    }

    private static QueryBody combine(Operator operator, List<QueryBody> operands) {
        Span span = new Span(
                operands.get(0).span().start(),
                operands.get(operands.size() - 1).span().end());
        return new QueryBody.SetOperation(
                span, operator.kind(), operator.all(), operator.byName(), List.copyOf(operands));
    }

    private QueryBody operand() {
        if (in.at("(")) {
            Expr.Subquery nested = subquery();
            return new QueryBody.Nested(nested.span(), nested.query());
        }
        return in.at("values") ? values() : grammar.selects.select();
    }

    QueryBody.Values values() {
        int start = in.start();
        in.expect("values");
        boolean bracketed = in.at("(");
        List<Expr.Tuple> rows = new ArrayList<>();
        do {
            rows.add(bracketed ? grammar.operands.tuple() : bareRow());
            // In FROM, a comma may also lead to the next source.
        } while ((!bracketed || in.word(1).equals("(")) && in.accept(","));
        return new QueryBody.Values(in.since(start), List.copyOf(rows));
    }

    private Expr.Tuple bareRow() {
        Expr value = grammar.expression();
        return new Expr.Tuple(value.span(), List.of(value));
    }

    private Optional<Query.Limit> limit() {
        int start = in.start();
        Optional<Expr> count = Optional.empty();
        Optional<Expr> offset = Optional.empty();
        boolean limited = in.accept("limit");
        if (limited && !in.accept("all")) {
            count = Optional.of(grammar.expression());
        }
        if (in.accept("offset")) {
            offset = Optional.of(grammar.expression());
            in.acceptAny("row", "rows");
        }
        if (!limited && in.accept("fetch")) {
            in.acceptAny("first", "next");
            count = Optional.of(in.at("row") ? grammar.operands.keyword() : grammar.expression());
            in.acceptAny("row", "rows");
            if (!in.accept("with", "ties")) {
                in.accept("only");
            }
        }
        return count.isEmpty() && offset.isEmpty()
                ? Optional.empty()
                : Optional.of(new Query.Limit(in.since(start), count, offset));
    }
}
