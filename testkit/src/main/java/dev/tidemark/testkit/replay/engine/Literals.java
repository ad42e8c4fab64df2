package dev.tidemark.testkit.replay.engine;

import dev.tidemark.dialect.Dialect;
import dev.tidemark.model.TypeFamily;
import dev.tidemark.testkit.replay.sql.Clocks;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Java values as SQL, in forms that every engine reads. */
public final class Literals {
    private Literals() {}

    /** The value as a literal for a column of this family. Text is read as a date or a time where the column is one. */
    public static String of(@Nullable Object value, TypeFamily family, Dialect dialect) {
        if (value == null) {
            return "null";
        }
        if (value instanceof Instant instant) {
            return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), family, dialect);
        }
        if (value instanceof OffsetDateTime time) {
            return of(time.toInstant(), family, dialect);
        }
        if (value instanceof LocalDateTime time) {
            return family == TypeFamily.DATE ? of(time.toLocalDate(), family, dialect) : Clocks.literal(time);
        }
        if (value instanceof Double number && !Double.isFinite(number)) {
            return "cast('" + number + "' as double)";
        }
        if (value instanceof Boolean || (value instanceof Number && family != TypeFamily.TEXT)) {
            return value.toString();
        }
        String type = family == TypeFamily.DATE ? "date " : family == TypeFamily.TIMESTAMP ? "timestamp " : "";
        return type + dialect.stringLiteral(value.toString());
    }
}
