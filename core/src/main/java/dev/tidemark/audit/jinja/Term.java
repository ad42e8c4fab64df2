package dev.tidemark.audit.jinja;

import java.util.Optional;

/**
 * The value of a Jinja expression, as far as it is known.
 *
 * @param text what it prints
 * @param truth what it is as a condition, where that is known
 */
record Term(String text, Optional<Boolean> truth) {
    static final Term UNKNOWN = new Term(Sketch.UNKNOWN, Optional.empty());
    static final Term NOTHING = new Term("", Optional.of(false));

    static Term of(boolean value) {
        return new Term(Boolean.toString(value), Optional.of(value));
    }

    static Term of(String text) {
        boolean known = !text.contains(Sketch.UNKNOWN) && !text.contains(Sketch.RESULT_START);
        return new Term(text, known ? Optional.of(!text.isEmpty() && !text.equals("0")) : Optional.empty());
    }

    /** What a query gives when the model is compiled, standing for any one value picked from it. */
    static Term resultOf(Term query) {
        return of(Sketch.RESULT_START + query.text + "\n" + Sketch.RESULT_END);
    }

    boolean isResult() {
        return text.startsWith(Sketch.RESULT_START) && text.endsWith(Sketch.RESULT_END);
    }

    boolean is(boolean value) {
        return truth.equals(Optional.of(value));
    }

    Term not() {
        return truth.map(value -> of(!value)).orElse(UNKNOWN);
    }
}
