package dev.tidemark.audit.jinja;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Evaluates one Jinja expression. What it does not follow is {@link Term#UNKNOWN}. */
final class Evaluator {
    private static final Pattern TOKEN =
            Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|\\w++|[=!<>]=|\\S", Pattern.DOTALL);
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,9}");
    private static final Set<String> KEEP_VALUE =
            Set.of("int", "string", "trim", "safe", "as_number", "lower", "upper", "first");
    private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", ">", "<=", ">=", "in", "is", "not");
    private static final Set<String> OPERATORS = Set.of("~", "+", "-", "*", "/", "%");

    private final List<String> tokens;
    private final Map<String, Term> variables;
    private final Renderer renderer;
    private int position;

    Evaluator(String expression, Map<String, Term> variables, Renderer renderer) {
        this.tokens =
                TOKEN.matcher(expression).results().map(MatchResult::group).toList();
        this.variables = variables;
        this.renderer = renderer;
    }

    Term value() {
        Term value = expression();
        return position < tokens.size() ? Term.UNKNOWN : value;
    }

    /** Reads a macro's signature, and gives each parameter its argument or else its default. */
    void bind(Arguments arguments) {
        position = 2;
        for (int index = 0; position < tokens.size() && !accept(")"); index++) {
            String name = take();
            Term fallback = accept("=") ? expression() : Term.NOTHING;
            variables.put(name, arguments.find(index, name).orElse(fallback));
            accept(",");
        }
    }

    private Term expression() {
        renderer.enter();
        Term value = logical("or", true, () -> logical("and", false, this::comparison));
        if (accept("if")) {
            Term condition = expression();
            Term otherwise = accept("else") ? expression() : Term.NOTHING;
            value = condition.truth().isEmpty() ? Term.UNKNOWN : condition.is(true) ? value : otherwise;
        }
        renderer.leave();
        return value;
    }

    private Term logical(String operator, boolean decisive, Supplier<Term> operand) {
        Term left = operand.get();
        while (accept(operator)) {
            Term right = operand.get();
            if (left.is(!decisive)) {
                left = right;
            } else if (left.isResult() && decisive) {
                left = withFallback(left);
            } else if (!left.is(decisive)) {
                left = right.is(decisive) && (!decisive || right.equals(Term.of(true))) ? right : Term.UNKNOWN;
            }
        }
        return left;
    }

    private static Term withFallback(Term result) {
        return Term.resultOf(Term.of("select coalesce(" + result.text() + ", null)"));
    }

    private Term comparison() {
        boolean negated = false;
        while (accept("not")) {
            negated = !negated;
        }
        Term left = arithmetic();
        while (COMPARISONS.contains(peek(0))) {
            String operator = take();
            accept(operator.equals("is") ? "not" : "in");
            Term right = arithmetic();
            boolean known = left.truth().isPresent() && right.truth().isPresent();
            left = known && (operator.equals("==") || operator.equals("!="))
                    ? Term.of(left.text().equals(right.text()) == operator.equals("=="))
                    : Term.UNKNOWN;
        }
        return negated ? left.not() : left;
    }

    private Term arithmetic() {
        Term left = signed();
        while (OPERATORS.contains(peek(0))) {
            String operator = take();
            Term right = signed();
            boolean numbers = INTEGER.matcher(left.text()).matches()
                    && INTEGER.matcher(right.text()).matches();
            boolean joins = operator.equals("~") || (operator.equals("+") && !numbers);
            left = joins ? Term.of(renderer.counted(left.text() + right.text())) : Term.UNKNOWN;
        }
        return left;
    }

    private Term signed() {
        if (!accept("-")) {
            return suffixes(primary());
        }
        Term value = suffixes(primary());
        return INTEGER.matcher(value.text()).matches()
                ? Term.of(Integer.toString(-Integer.parseInt(value.text())))
                : Term.UNKNOWN;
    }

    private Term primary() {
        String token = take();
        if (token.length() > 1 && (token.startsWith("'") || token.startsWith("\""))) {
            return Term.of(token.substring(1, token.length() - 1).replaceAll("\\\\(['\"])", "$1"));
        }
        return switch (token) {
            case "(" -> {
                List<Term> items = arguments(")").positional();
                yield items.size() == 1 ? items.get(0) : Term.UNKNOWN;
            }
            case "[", "{" -> {
                arguments(token.equals("[") ? "]" : "}");
                yield Term.UNKNOWN;
            }
            case "true", "True", "execute" -> Term.of(true);
            case "false", "False" -> Term.of(false);
            case "none", "None" -> Term.NOTHING;
            case "this" -> Term.of(Sketch.TARGET);
            default -> INTEGER.matcher(token).matches() ? Term.of(token) : named(token);
        };
    }

    private Term named(String first) {
        if (variables.containsKey(first)) {
            return variables.get(first);
        }
        StringBuilder name = new StringBuilder(first);
        while (accept(".")) {
            name.append('.').append(take());
        }
        if (!accept("(")) {
            return Term.UNKNOWN;
        }
        Arguments arguments = arguments(")");
        if (name.toString().equals("adapter.dispatch") && accept("(")) {
            return renderer.dispatch(arguments.text(0, "macro_name"), arguments(")"));
        }
        return renderer.call(name.toString(), arguments);
    }

    /** Attributes, subscripts and filters. Picking from a query's result leaves it the result. */
    private Term suffixes(Term start) {
        Term value = start;
        while (true) {
            if (accept("|")) {
                String filter = take();
                skipArguments();
                value = KEEP_VALUE.contains(filter) ? value : value.isResult() ? withFallback(value) : Term.UNKNOWN;
                continue;
            }
            if (accept("[")) {
                arguments("]");
            } else if (accept(".")) {
                take();
                skipArguments();
            } else {
                return value;
            }
            value = value.isResult() || value.text().equals(Sketch.TARGET) ? value : Term.UNKNOWN;
        }
    }

    private void skipArguments() {
        if (accept("(")) {
            arguments(")");
        }
    }

    private Arguments arguments(String closer) {
        List<Term> positional = new ArrayList<>();
        Map<String, Term> named = new HashMap<>();
        while (position < tokens.size() && !accept(closer)) {
            if (peek(1).equals("=")) {
                String name = take();
                take();
                named.put(name, expression());
            } else if (!accept(",") && !accept(":")) {
                positional.add(expression());
            }
        }
        return new Arguments(positional, named);
    }

    private String peek(int ahead) {
        return position + ahead < tokens.size() ? tokens.get(position + ahead) : "";
    }

    private String take() {
        String token = peek(0);
        position++;
        return token;
    }

    private boolean accept(String token) {
        boolean found = peek(0).equals(token);
        position += found ? 1 : 0;
        return found;
    }
}
