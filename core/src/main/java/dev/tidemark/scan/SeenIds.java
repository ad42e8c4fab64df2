package dev.tidemark.scan;

import org.jspecify.annotations.Nullable;

/** The statement ids seen so far, as 62-bit hashes, each with what its first copy was worth. */
final class SeenIds {
    private static final int SHARD_BITS = 6;
    private static final long WORTH_MASK = 3;

    // Sharded, so that growing never needs the whole table twice over.
    private final long[][] shards = new long[1 << SHARD_BITS][16];
    private final int[] sizes = new int[1 << SHARD_BITS];

    /** Overlapping exports can hold one statement as running and as finished; the worthier copy counts. */
    enum Worth {
        FAILED,
        NO_TEXT,
        COUNTED,
        BUILD
    }

    private static final Worth[] WORTHS = Worth.values();

    /** A hash that is never zero, and whose two low bits are free. */
    static long hash(String text) {
        long hash = mix(text);
        hash *= 0xBF58476D1CE4E5B9L;
        hash = (hash ^ (hash >>> 32)) & ~WORTH_MASK;
        return hash == 0 ? WORTH_MASK + 1 : hash;
    }

    // Four characters at a time.
    private static long mix(String text) {
        int to = text.length();
        long hash = stir(to);
        int at = 0;
        for (; at + 4 <= to; at += 4) {
            hash = stir(hash
                    ^ (text.charAt(at)
                            | (long) text.charAt(at + 1) << 16
                            | (long) text.charAt(at + 2) << 32
                            | (long) text.charAt(at + 3) << 48));
        }
        long rest = 0;
        for (; at < to; at++) {
            rest = rest << 16 | text.charAt(at);
        }
        return stir(hash ^ rest);
    }

    /** Spreads each bit of a value over a hash. */
    static long stir(long value) {
        long high = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
        return (high ^ (high >>> 29)) * 0xD6E8FEB86659FD93L;
    }

    /** Notes the copy, and returns the best earlier copy's worth; null for a new id. */
    @SuppressWarnings("EnumOrdinal") // packed beside the hash
    @Nullable
    Worth add(long hash, Worth worth) {
        int shard = (int) (hash >>> (Long.SIZE - SHARD_BITS));
        long[] table = shards[shard];
        int slot = slot(table, hash);
        long earlier = table[slot];
        table[slot] = hash | Math.max(worth.ordinal(), earlier & WORTH_MASK);
        if (earlier != 0) {
            return WORTHS[(int) (earlier & WORTH_MASK)];
        }
        if (++sizes[shard] * 4L > table.length * 3L) {
            long[] larger = new long[table.length * 2];
            for (long entry : table) {
                if (entry != 0) {
                    larger[slot(larger, entry & ~WORTH_MASK)] = entry;
                }
            }
            shards[shard] = larger;
        }
        return null;
    }

    private static int slot(long[] table, long hash) {
        int slot = (int) (hash >>> 2) & (table.length - 1);
        while (table[slot] != 0 && (table[slot] & ~WORTH_MASK) != hash) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
