package dev.tidemark.sql.parse;

import dev.tidemark.sql.tree.Expr;
import dev.tidemark.sql.tree.Name;
import dev.tidemark.sql.tree.Node;
import dev.tidemark.sql.tree.Select;
import dev.tidemark.sql.tree.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** PIVOT and UNPIVOT. */
final class PivotParser {
    private final Tokens in;
    private final Grammar grammar;

    PivotParser(Tokens in, Grammar grammar) {
        this.in = in;
        this.grammar = grammar;
    }

    Source pivot(Source input) {
        in.expect("pivot");
        in.expect("(");
        List<Select.Item> aggregates = in.list(grammar.selects::item);
        in.expect("for");
        List<Expr> forColumns = in.oneOrBracketedList(grammar.operators::value);
        in.expect("in");
        List<Select.Item> values = List.of();
        List<Node> others = new ArrayList<>();
        if (Keywords.atBracketedQuery(in, 0)) {
            others.add(grammar.queries.subquery());
        } else if (in.accept("(", "any")) {
            grammar.windows.orderBy().ifPresent(others::add);
            in.expect(")");
        } else {
            values = in.bracketedList(grammar.selects::item);
        }
        if (in.accept("default", "on")) {
            in.expect("null");
            others.add(in.bracketed(grammar::expression));
        }
        in.expect(")");
        Optional<Source.Alias> alias = grammar.sources.alias();
        return new Source.Pivot(
                in.since(input.span().start()),
                input,
                aggregates,
                forColumns,
                values,
                values.isEmpty(),
                List.copyOf(others),
                alias);
    }

    Source unpivot(Source input) {
        in.expect("unpivot");
        boolean includeNulls = !in.accept("exclude", "nulls") && in.accept("include", "nulls");
        in.expect("(");
        List<Name> valueColumns = in.oneOrBracketedList(in::name);
        in.expect("for");
        Name nameColumn = in.name();
        in.expect("in");
        List<Select.Item> columns = in.bracketedList(grammar.selects::item);
        in.expect(")");
        Optional<Source.Alias> alias = grammar.sources.alias();
        return new Source.Unpivot(
                in.since(input.span().start()), input, includeNulls, valueColumns, nameColumn, columns, alias);
    }
}
