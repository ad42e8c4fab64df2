package dev.tidemark.plan.bind;

import dev.tidemark.sql.tree.Expr;
import dev.tidemark.sql.tree.Node;
import dev.tidemark.sql.tree.OrderBy;
import java.util.Collections;
import java.util.List;

/** Names each kind of expression so that two with the same name and equal arguments have the same value. */
final class Operators {
    private Operators() {}

    static String name(Node node) {
        if (node instanceof Expr.Comparison comparison) {
            return switch (comparison.operator()) {
                case EQUAL -> comparison.right() instanceof Expr.Quantified ? "in" : "=";
                case NOT_EQUAL -> comparison.right() instanceof Expr.Quantified ? "not in" : "<>";
                case LESS -> "<";
                case LESS_OR_EQUAL -> "<=";
                case GREATER -> ">";
                case GREATER_OR_EQUAL -> ">=";
                case NOT_DISTINCT -> "is not distinct from";
                case DISTINCT -> "is distinct from";
            };
        }
        if (node instanceof Expr.Cast cast) {
            return (cast.orNull() && !cast.type().name().startsWith("timestamp") ? "try_cast " : "cast ")
                    + cast.type().name();
        }
        if (node instanceof Expr.Arithmetic arithmetic) {
            List<String> operators = arithmetic.operators();
            return Collections.frequency(operators, operators.get(0)) == operators.size()
                    ? operators.get(0)
                    : String.join("", operators);
        }
        if (node instanceof Expr.Is is) {
            return "is " + not(is.negated()) + is.what();
        }
        if (node instanceof Expr.In in) {
            return not(in.negated()) + "in";
        }
        if (node instanceof Expr.Between between) {
            return not(between.negated()) + "between";
        }
        if (node instanceof Expr.Like like) {
            return not(like.negated()) + like.operator();
        }
        if (node instanceof Expr.Unary unary) {
            return unary.operator();
        }
        if (node instanceof Expr.Field field) {
            return (field.colon() ? ":" : ".") + field.name().text();
        }
        if (node instanceof Expr.NamedArgument argument) {
            return argument.name().text() + " =>";
        }
        if (node instanceof Expr.LambdaVariable variable) {
            return "-> " + variable.name().text();
        }
        if (node instanceof Expr.Interval interval) {
            return "interval " + interval.units();
        }
        if (node instanceof Expr.Quantified quantified) {
            return quantified.all() ? "all of" : "any of";
        }
        if (node instanceof Expr.Collate collate) {
            return "collate " + collate.collation();
        }
        if (node instanceof OrderBy.Item item) {
            return (item.descending() ? "desc " : "asc ") + item.nulls();
        }
        if (node instanceof Expr.And) {
            return "and";
        }
        return node instanceof Expr.Or ? "or" : node.getClass().getName();
    }

    private static String not(boolean negated) {
        return negated ? "not " : "";
    }

    /** The literal as it would be written, less any escapes. */
    static String text(Expr.Literal literal) {
        return literal.kind() == Expr.LiteralKind.STRING ? "'" + literal.value() + "'" : literal.value();
    }
}
