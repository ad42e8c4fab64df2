package dev.tidemark.internal;

import java.util.Collection;
import java.util.stream.Collectors;

/** Small pieces of English for notes and messages. */
public final class Phrases {
    private static final int MOST_LISTED = 5;

    private Phrases() {}

    /** Such as "1 day" or "1,200 days". */
    public static String count(long count, String noun) {
        return grouped(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Such as "1,200". */
    public static String grouped(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** The first few names joined by commas, and how many more there are. */
    public static String some(Collection<?> names) {
        String listed = names.stream().limit(MOST_LISTED).map(String::valueOf).collect(Collectors.joining(", "));
        return names.size() > MOST_LISTED ? listed + " and " + (names.size() - MOST_LISTED) + " more" : listed;
    }
}
