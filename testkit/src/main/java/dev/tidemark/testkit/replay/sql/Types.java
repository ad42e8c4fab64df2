package dev.tidemark.testkit.replay.sql;

import dev.tidemark.error.InvalidInputException;
import dev.tidemark.sql.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Type names for DuckDB. Every timestamp is one without a zone, in UTC, and semi-structured values are JSON. */
final class Types {
    private static final int DEEPEST = 50;

    private Types() {}

    /** Reads one type. */
    static String read(Cursor in) {
        return read(in, 0);
    }

    private static String read(Cursor in, int depth) {
        if (depth > DEEPEST) {
            throw new InvalidInputException("A type nests more than " + DEEPEST + " others. Simplify it.");
        }
        Piece first = in.next();
        if (in.peek().is("<") && Set.of("array", "map", "struct").contains(first.word())) {
            return nested(first.word(), in, depth + 1);
        }
        boolean unusedWord = in.accept("precision") || in.accept("varying");
        List<Piece> size = in.peek().is("(") ? in.next().inner() : List.of();
        for (String zone : unusedWord ? List.<String>of() : List.of("with", "without")) {
            if (!in.accept(zone, "time", "zone")) {
                in.accept(zone, "local", "time", "zone");
            }
        }
        String type = simple(first, size);
        while (in.peek().is("[") && in.peek().inner().isEmpty()) {
            in.next();
            type += "[]";
        }
        return type;
    }

    private static String simple(Piece name, List<Piece> size) {
        String written = size.stream().map(Piece::text).collect(Collectors.joining(" "));
        if (name.word().startsWith("timestamp")) {
            return "timestamp";
        }
        return switch (name.word()) {
            case "datetime" -> "timestamp";
            case "int", "integer", "smallint", "tinyint", "byteint", "long", "short", "byte" -> "bigint";
            case "number", "numeric", "decimal", "dec", "fixed" ->
                size.size() < 3 || size.get(2).text().equals("0") ? "bigint" : "decimal(" + written + ")";
            case "float", "float4", "float8", "real", "double", "decfloat" -> "double";
            case "text", "string", "varchar", "char", "character", "nvarchar", "nchar", "geography", "geometry" ->
                "varchar";
            case "variant", "object", "array", "jsonb", "super" -> "json";
            case "binary", "varbinary", "bytea" -> "blob";
            case "time" -> "time";
            default ->
                (name.kind() == TokenKind.WORD ? name.text() : Quoting.name(name.name()))
                        + (size.isEmpty() ? "" : "(" + written + ")");
        };
    }

    private static String nested(String kind, Cursor in, int depth) {
        List<String> members = new ArrayList<>();
        do {
            in.next();
            String field = kind.equals("struct") ? Quoting.name(in.next().name()) + " " : "";
            in.accept(":");
            members.add(field + read(in, depth));
        } while (in.peek().is(","));
        in.accept(">");
        return kind.equals("array") ? members.get(0) + "[]" : kind + "(" + String.join(", ", members) + ")";
    }
}
