package dev.tidemark.history;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** The spellings that warehouses write, read without a formatter, which would cost as much as the rest of a row. */
final class IsoTimes {
    private static final int SECONDS_END = "2026-01-02T03:04:05".length();

    private IsoTimes() {}

    /** The instant of a time like {@code 2026-01-02 03:04:05.678 -0800}; null for any other spelling. */
    static @Nullable Instant parseWithOffset(String text) {
        if (text.length() <= SECONDS_END
                || text.charAt(4) != '-'
                || text.charAt(7) != '-'
                || text.charAt(13) != ':'
                || text.charAt(16) != ':'
                || (text.charAt(10) != 'T' && text.charAt(10) != ' ')) {
            return null;
        }
        int at = SECONDS_END;
        int nanos = 0;
        if (text.charAt(at) == '.') {
            at++;
            for (int unit = 100_000_000; at < text.length() && unit > 0 && isDigit(text.charAt(at)); unit /= 10) {
                nanos += (text.charAt(at++) - '0') * unit;
            }
        }
        if (at < text.length() && text.charAt(at) == ' ') {
            at++;
        }
        int left = text.length() - at;
        int offsetSeconds;
        if (left == 1 && text.charAt(at) == 'Z') {
            offsetSeconds = 0;
        } else if ((left == 5 || (left == 6 && text.charAt(at + 3) == ':'))
                && (text.charAt(at) == '+' || text.charAt(at) == '-')) {
            offsetSeconds = (pair(text, at + 1) * 3600 + pair(text, text.length() - 2) * 60)
                    * (text.charAt(at) == '-' ? -1 : 1);
        } else {
            return null;
        }
        long day = LocalDate.of(pair(text, 0) * 100 + pair(text, 2), pair(text, 5), pair(text, 8))
                .toEpochDay();
        int second =
                LocalTime.of(pair(text, 11), pair(text, 14), pair(text, 17)).toSecondOfDay();
        return Instant.ofEpochSecond(day * 86_400 + second - offsetSeconds, nanos);
    }

    private static int pair(String text, int at) {
        if (!isDigit(text.charAt(at)) || !isDigit(text.charAt(at + 1))) {
            throw new DateTimeException("Not a digit");
        }
        return (text.charAt(at) - '0') * 10 + (text.charAt(at + 1) - '0');
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
