package dev.tidemark.sql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A part of a statement. Chains (AND, +, UNION, joins) are flat lists and the parser limits the height of a tree, so a
 * walk may recurse.
 */
public interface Node {
    /** Where it stands in the text. A clause starts at its keyword. */
    Span span();

    /** The nodes directly below, in the order of the text. */
    default List<Node> children() {
        return List.of();
    }

    /** Visits this node and those below it, parents first, skipping what is below a node that the visitor rejects. */
    default void walk(Predicate<Node> visitor) {
        if (visitor.test(this)) {
            List<Node> children = children();
            for (int i = 0, count = children.size(); i < count; i++) {
                children.get(i).walk(visitor);
            }
        }
    }

    /** This node and all below it that have the type, subqueries included, parents first. */
    default <T> List<T> find(Class<T> type) {
        List<T> found = new ArrayList<>();
        walk(node -> {
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            return true;
        });
        return found;
    }
}
