package dev.tidemark.plan.lineage;

import dev.tidemark.plan.safety.Needs;
import dev.tidemark.sql.tree.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An expression whose names are resolved to the positions of its input's columns. Equal terms have equal values. */
public final class Term {
    private static final BitSet NO_COLUMNS = new BitSet();
    private static final List<Term> FIRST_COLUMNS =
            IntStream.range(0, 512).mapToObj(Term::newColumn).toList();

    /** The kinds of term. */
    public enum Kind {
        COLUMN,
        LITERAL,
        /** A function or an operator. */
        CALL,
        /** A value of the run and not of the row: the time, the user or dbt's invocation id. */
        STAMP,
        SUBQUERY,
        AGGREGATE,
        /** Its three arguments hold the function's arguments, the partition and the order. */
        WINDOW
    }

    private final Kind kind;
    private final String name;
    private final List<Term> arguments;
    private final int column;
    private final Needs own;
    private final @Nullable Node source;
    private final Needs needs;
    private final BitSet columns;
    private final int kinds;
    private final int size;
    private final int height;
    private final int hash;

    private Term(Kind kind, String name, List<Term> arguments, int column, Needs own, @Nullable Node source) {
        this.kind = kind;
        this.name = name;
        this.arguments = arguments;
        this.column = column;
        this.own = own;
        this.source = source;
        Needs allNeeds = own;
        BitSet allColumns = column < 0 ? NO_COLUMNS : Bits.of(column);
        int allKinds = bit(kind);
        long allSize = 1;
        int below = 0;
        int allHashes = 1;
        for (int i = 0, count = arguments.size(); i < count; i++) {
            Term argument = arguments.get(i);
            allHashes = allHashes * 31 + argument.hash;
            allNeeds = allNeeds.and(argument.needs);
            allColumns = Bits.union(allColumns, argument.columns);
            allKinds |= argument.kinds;
            allSize += argument.size;
            below = Math.max(below, argument.height);
        }
        needs = allNeeds;
        columns = allColumns;
        kinds = allKinds;
        size = (int) Math.min(allSize, Integer.MAX_VALUE);
        height = below + 1;
        hash = (name.hashCode() * 31 + column) * 31 + allHashes;
    }

    @SuppressWarnings("EnumOrdinal")
    private static int bit(Kind kind) {
        return 1 << kind.ordinal();
    }

    public static Term column(int position) {
        return position < FIRST_COLUMNS.size() ? FIRST_COLUMNS.get(position) : newColumn(position);
    }

    private static Term newColumn(int position) {
        return new Term(Kind.COLUMN, "", List.of(), position, Needs.NONE, null);
    }

    /** The columns from the first up to the width. */
    public static List<Term> columns(int width) {
        List<Term> terms = new ArrayList<>(width);
        for (int position = 0; position < width; position++) {
            terms.add(column(position));
        }
        return terms;
    }

    public static Term call(String name, List<Term> arguments) {
        return of(Kind.CALL, name, arguments, Needs.NONE, null);
    }

    /** A term whose arguments stand for the source's children, in order. */
    public static Term of(Kind kind, String name, List<Term> arguments, Needs own, @Nullable Node source) {
        return new Term(kind, name, arguments, -1, own, source);
    }

    public Kind kind() {
        return kind;
    }

    /** The function or operator, or a literal's text. */
    public String name() {
        return name;
    }

    public List<Term> arguments() {
        return arguments;
    }

    public Term argument(int index) {
        return arguments.get(index);
    }

    /** The position of the column that this term is; negative for any other term. */
    public int column() {
        return column;
    }

    public boolean isColumn() {
        return column >= 0;
    }

    public boolean is(String function) {
        return kind == Kind.CALL && name.equals(function);
    }

    /** Whether it has the same value in every row and on every run. */
    public boolean isConstant() {
        return columns.isEmpty()
                && needs.isEmpty()
                && !contains(Kind.AGGREGATE)
                && !contains(Kind.WINDOW)
                && !contains(Kind.STAMP);
    }

    public @Nullable Node source() {
        return source;
    }

    /** What must hold for its value to follow from the columns that it reads. */
    public Needs needs() {
        return needs;
    }

    /** The columns that it reads. */
    public BitSet reads() {
        return columns;
    }

    /** The columns that any of the terms reads. */
    public static BitSet reads(List<Term> terms) {
        BitSet all = new BitSet();
        terms.forEach(term -> all.or(term.columns));
        return all;
    }

    public boolean contains(Kind wanted) {
        return (kinds & bit(wanted)) != 0;
    }

    /** The number of terms in it when written out, which aliases of aliases can make huge. */
    public int size() {
        return size;
    }

    public int height() {
        return height;
    }

    /** The conditions that AND joins, or this one alone. */
    public List<Term> conjuncts() {
        return is("and")
                ? arguments.stream().flatMap(each -> each.conjuncts().stream()).toList()
                : List.of(this);
    }

    /** This term with each argument changed. */
    public Term mapArguments(UnaryOperator<Term> change) {
        if (arguments.isEmpty()) {
            return this;
        }
        List<Term> changed = new ArrayList<>(arguments.size());
        arguments.forEach(argument -> changed.add(change.apply(argument)));
        return new Term(kind, name, changed, column, own, source);
    }

    /** This term with each column replaced by its definition. */
    public Term substitute(IntFunction<Term> definitions) {
        if (isColumn()) {
            return definitions.apply(column);
        }
        return columns.isEmpty() ? this : mapArguments(argument -> argument.substitute(definitions));
    }

    public Term shifted(int distance) {
        return distance == 0 ? this : substitute(position -> column(position + distance));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Term term
                        && hash == term.hash
                        && kind == term.kind
                        && column == term.column
                        && name.equals(term.name)
                        && arguments.equals(term.arguments));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return isColumn() ? "#" + column : name + (arguments.isEmpty() ? "" : arguments);
    }
}
