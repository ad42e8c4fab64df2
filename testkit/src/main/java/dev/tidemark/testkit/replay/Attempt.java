package dev.tidemark.testkit.replay;

import java.util.List;

/**
 * One way to make up a scenario's rows. When one proves nothing, the next is tried.
 *
 * @param strays whether some values disagree with the rest of their row, as in real data
 * @param entitiesRepeat whether rows share entities, or each has its own
 */
record Attempt(long seed, boolean strays, boolean entitiesRepeat) {
    /** From the most telling data to those most likely to pass every join and filter. */
    static List<Attempt> from(long seed) {
        return List.of(
                new Attempt(seed, true, true),
                new Attempt(seed + 1, false, true),
                new Attempt(seed + 2, false, true),
                new Attempt(seed + 3, false, false));
    }
}
