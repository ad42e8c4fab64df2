package dev.tidemark.testkit.assertions;

import java.util.function.Function;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/**
 * An assertion that follows each failure with the background of its subject.
 *
 * @param <S> the assertion's own type
 * @param <T> the subject's type
 */
abstract class ExplainedAssert<S extends ExplainedAssert<S, T>, T> extends AbstractAssert<S, T> {
    ExplainedAssert(T subject, Class<S> self) {
        super(subject, self);
    }

    abstract String background();

    /** Fails unless the condition holds. The expectation completes the sentence "Expected ...". */
    final S expect(Predicate<T> condition, String expectation) {
        isNotNull();
        if (!condition.test(actual)) {
            failWithMessage("Expected %s.%s", expectation, background());
        }
        return myself;
    }

    /** Fails unless the subject's property has this value. */
    final S expectEqual(String property, Function<T, Object> valueOf, Object expected) {
        isNotNull();
        Object found = valueOf.apply(actual);
        if (!found.equals(expected)) {
            throw failureWithActualExpected(
                    found, expected, "Expected %s to be %s, but it is %s.%s", property, expected, found, background());
        }
        return myself;
    }
}
