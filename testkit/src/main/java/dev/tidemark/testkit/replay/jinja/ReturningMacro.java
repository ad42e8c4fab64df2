package dev.tidemark.testkit.replay.jinja;

import com.hubspot.jinjava.lib.fn.MacroFunction;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A macro that gives the value of dbt's {@code return}, where it calls that, and not its text. */
final class ReturningMacro extends MacroFunction {
    ReturningMacro(MacroFunction macro) {
        super(macro, macro.getName());
    }

    @Override
    public Object doEvaluate(Map<String, Object> arguments, Map<String, Object> keywords, List<Object> rest) {
        return Rendering.current().inMacro(() -> super.doEvaluate(arguments, keywords, rest));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ReturningMacro && super.equals(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
