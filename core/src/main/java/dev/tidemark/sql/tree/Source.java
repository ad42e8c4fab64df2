package dev.tidemark.sql.tree;

import java.util.List;
import java.util.Optional;

/** Something that FROM reads. Its span includes its alias. */
public sealed interface Source extends Node {
    /** The name that it is given. */
    Optional<Alias> alias();

    /** {@code as name (columns)}. A LATERAL VIEW may name only its columns; the name's text is then empty. */
    record Alias(Span span, Name name, List<Name> columns) {}

    /** A table, view or CTE. */
    record Table(Span span, List<Name> parts, Optional<Alias> alias) implements Source {
        /** Where the dotted name stands, without the alias. */
        public Span nameSpan() {
            return new Span(
                    parts.get(0).span().start(),
                    parts.get(parts.size() - 1).span().end());
        }
    }

    /** A subquery, or VALUES. */
    record Derived(Span span, boolean lateral, Query query, Optional<Alias> alias) implements Source {
        @Override
        public List<Node> children() {
            return List.of(query);
        }
    }

    /** FLATTEN, explode, {@code table(f(...))} and the like. With or without LATERAL, it may read earlier sources. */
    record TableFunction(Span span, Expr.Call call, Optional<Alias> alias) implements Source {
        @Override
        public List<Node> children() {
            return List.of(call);
        }
    }

    /** Joins in brackets. */
    record Joined(Span span, From from, Optional<Alias> alias) implements Source {
        @Override
        public List<Node> children() {
            return List.of(from);
        }
    }

    /**
     * PIVOT, which groups by every column of the input that it does not name.
     *
     * @param dynamic whether the data decide the columns: {@code in (any)} or a subquery
     * @param others the subquery, the order of ANY and the value of DEFAULT ON NULL
     */
    record Pivot(
            Span span,
            Source input,
            List<Select.Item> aggregates,
            List<Expr> forColumns,
            List<Select.Item> values,
            boolean dynamic,
            List<Node> others,
            Optional<Alias> alias)
            implements Source {
        @Override
        public List<Node> children() {
            return Children.sorted(input, aggregates, forColumns, values, others);
        }
    }

    /** UNPIVOT: a row for each of the columns, less those that are NULL unless {@code includeNulls}. */
    record Unpivot(
            Span span,
            Source input,
            boolean includeNulls,
            List<Name> valueColumns,
            Name nameColumn,
            List<Select.Item> columns,
            Optional<Alias> alias)
            implements Source {
        @Override
        public List<Node> children() {
            return Children.of(input, columns);
        }
    }

    /** Clauses that change which rows a source gives. */
    enum Modifier {
        SAMPLE,
        /** AT, BEFORE, CHANGES, VERSION AS OF or TIMESTAMP AS OF. */
        TIME_TRAVEL,
        MATCH_RECOGNIZE,
        /** Spark's <code>${name}</code>, which stands for any text, such as the kind of the join that follows. */
        SUBSTITUTION
    }

    /** A source under such a clause, whose inside is not in the tree. The alias may be the input's instead. */
    record Modified(Span span, Source input, Modifier modifier, Optional<Alias> alias) implements Source {
        @Override
        public List<Node> children() {
            return List.of(input);
        }
    }
}
