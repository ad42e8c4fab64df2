package dev.tidemark.sql.parse;

import dev.tidemark.sql.TokenKind;
import dev.tidemark.sql.tree.Expr;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The names of types. */
final class TypeParser {
    private static final Set<String> GENERIC = Keywords.words("array map struct");

    private TypeParser() {}

    static Expr.Type type(Tokens in) {
        int start = in.start();
        if (!Keywords.atName(in)) {
            throw in.expected("a type");
        }
        String name = in.name().text().toLowerCase(Locale.ROOT);
        if ((name.equals("double") && in.at("precision")) || (name.contains("char") && in.at("varying"))) {
            name += " " + in.take();
        }
        if (GENERIC.contains(name) && in.at("<")) {
            skipTypeArguments(in);
        } else if (in.at("(")) {
            in.skipBrackets();
        }
        if (name.startsWith("time") && (in.at("with") || in.at("without"))) {
            name += " " + in.take() + (in.accept("local") ? " local" : "") + " time zone";
            in.expect("time");
            in.expect("zone");
        }
        if (name.equals("interval")) {
            intervalUnit(in);
        }
        while (in.accept("[", "]")) {
            name = "array";
        }
        return new Expr.Type(in.since(start), name);
    }

    /** Takes a unit such as {@code days} or {@code year to month}, if one is next. */
    static Optional<String> intervalUnit(Tokens in) {
        if (!DateParts.isIntervalUnit(in.word(0))) {
            return Optional.empty();
        }
        String unit = in.take();
        return Optional.of(DateParts.isIntervalUnit(in.word(1)) && in.accept("to") ? unit + " to " + in.take() : unit);
    }

    private static void skipTypeArguments(Tokens in) {
        int open = 0;
        do {
            if (in.at("(")) {
                in.skipBrackets();
            } else if (in.isName(0) || in.kind(0) == TokenKind.STRING || in.at(",") || in.at(":")) {
                in.take();
            } else if (in.accept("<")) {
                open++;
            } else {
                in.expect(">");
                open--;
            }
        } while (open > 0);
    }
}
