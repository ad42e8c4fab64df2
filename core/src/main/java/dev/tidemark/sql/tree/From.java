package dev.tidemark.sql.tree;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** FROM, with its joins in the order written. Note that a comma binds less tightly than the joins after it. */
public record From(Span span, Source first, List<Join> joins) implements Node {
    @Override
    public List<Node> children() {
        return Children.of(first, joins);
    }

    /** The first source, then each joined one. */
    public List<Source> sources() {
        return Stream.concat(Stream.of(first), joins.stream().map(Join::source)).toList();
    }

    /** The kinds of join. */
    public enum JoinKind {
        COMMA,
        CROSS,
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI,
        ASOF,
        /** Spark's LATERAL VIEW. The source is a {@link Source.TableFunction}. */
        LATERAL_VIEW,
        LATERAL_VIEW_OUTER
    }

    /** One join, from its comma or first keyword. */
    public record Join(
            Span span,
            JoinKind kind,
            boolean natural,
            Source source,
            Optional<Select.Condition> matchCondition,
            Optional<Select.Condition> on,
            List<Name> using)
            implements Node {
        @Override
        public List<Node> children() {
            return Children.of(source, matchCondition, on);
        }
    }
}
