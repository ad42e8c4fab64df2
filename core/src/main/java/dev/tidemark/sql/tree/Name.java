package dev.tidemark.sql.tree;

import dev.tidemark.model.Identifier;

/** One name as written. Names are fields of nodes, never children. */
public record Name(Span span, Identifier identifier) {
    /** The name with no quotes. */
    public String text() {
        return identifier.text();
    }
}
