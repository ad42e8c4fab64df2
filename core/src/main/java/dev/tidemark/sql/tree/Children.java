package dev.tidemark.sql.tree;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Gathers a node's children from its fields. */
final class Children {
    private Children() {}

    /** Each part is a node, or an optional node, or a list of nodes. */
    static List<Node> of(Object... parts) {
        List<Node> nodes = new ArrayList<>();
        for (Object part : parts) {
            if (part instanceof Optional<?> optional) {
                optional.ifPresent(node -> nodes.add((Node) node));
            } else if (part instanceof List<?> list) {
                list.forEach(node -> nodes.add((Node) node));
            } else {
                nodes.add((Node) part);
            }
        }
        return nodes;
    }

    /** As {@link #of}, for clauses that may be written in several orders. */
    static List<Node> sorted(Object... parts) {
        List<Node> nodes = of(parts);
        nodes.sort(Comparator.comparingInt(node -> node.span().start()));
        return nodes;
    }
}
