package dev.tidemark.sql.parse;

import dev.tidemark.sql.tree.Expr;
import dev.tidemark.sql.tree.Name;
import dev.tidemark.sql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code *} and {@code t.*}, with their modifiers. */
final class StarParser {
    private final Tokens in;
    private final Grammar grammar;

    StarParser(Tokens in, Grammar grammar) {
        this.in = in;
        this.grammar = grammar;
    }

    boolean atStar() {
        int ahead = 0;
        while (in.isName(ahead) && in.word(ahead + 1).equals(".")) {
            ahead += 2;
        }
        return in.word(ahead).equals("*");
    }

    Expr.Star star() {
        int start = in.start();
        List<Name> qualifier = new ArrayList<>();
        while (!in.accept("*")) {
            qualifier.add(in.name());
            in.expect(".");
        }
        Optional<String> ilike = in.accept("ilike") ? Optional.of(in.string()) : Optional.empty();
        boolean except = in.at("except", "(") && !Keywords.atBracketedQuery(in, 1) && in.accept("except");
        List<Expr.Column> exclude = except || in.accept("exclude") ? in.oneOrBracketedList(this::column) : List.of();
        List<Select.Item> replace = in.accept("replace") ? in.bracketedList(this::replacement) : List.of();
        List<Expr.Rename> rename = in.accept("rename") ? in.oneOrBracketedList(this::rename) : List.of();
        return new Expr.Star(in.since(start), List.copyOf(qualifier), ilike, exclude, replace, rename);
    }

    private Expr.Column column() {
        int start = in.start();
        List<Name> parts = grammar.operands.dottedName();
        return new Expr.Column(in.since(start), parts);
    }

    private Select.Item replacement() {
        Select.Item item = grammar.selects.item();
        if (item.alias().isEmpty()) {
            throw in.expected("AS and the column to replace");
        }
        return item;
    }

    private Expr.Rename rename() {
        Name from = in.name();
        in.accept("as");
        return new Expr.Rename(from, in.name());
    }
}
