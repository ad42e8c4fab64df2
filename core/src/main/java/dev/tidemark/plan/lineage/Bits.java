package dev.tidemark.plan.lineage;

import dev.tidemark.plan.safety.Needs;
import java.util.BitSet;
import java.util.Collection;
import java.util.function.IntFunction;

/** Sets of column positions. A set is never changed once it has been handed on, so these share what they can. */
public final class Bits {
    private Bits() {}

    public static BitSet of(int bit) {
        BitSet bits = new BitSet(bit + 1);
        bits.set(bit);
        return bits;
    }

    public static BitSet of(Collection<Integer> positions) {
        BitSet bits = new BitSet();
        positions.forEach(bits::set);
        return bits;
    }

    /** The positions from {@code from} up to but not including {@code to}. */
    public static BitSet range(int from, int to) {
        BitSet bits = new BitSet(to);
        bits.set(from, to);
        return bits;
    }

    public static BitSet union(BitSet left, BitSet right) {
        if (left.isEmpty()) {
            return right;
        }
        if (right.isEmpty() || left.equals(right)) {
            return left;
        }
        BitSet both = new BitSet(Math.max(left.length(), right.length()));
        both.or(left);
        both.or(right);
        return both;
    }

    public static BitSet minus(BitSet left, BitSet right) {
        BitSet rest = (BitSet) left.clone();
        rest.andNot(right);
        return rest;
    }

    public static boolean within(BitSet part, BitSet whole) {
        for (int bit = part.nextSetBit(0); bit >= 0; bit = part.nextSetBit(bit + 1)) {
            if (!whole.get(bit)) {
                return false;
            }
        }
        return true;
    }

    public static BitSet shifted(BitSet bits, int distance) {
        if (distance == 0) {
            return bits;
        }
        BitSet moved = new BitSet();
        for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
            moved.set(bit + distance);
        }
        return moved;
    }

    /** The needs of all the positions together. */
    public static Needs gather(BitSet positions, IntFunction<Needs> needs) {
        Needs all = Needs.NONE;
        for (int bit = positions.nextSetBit(0); bit >= 0; bit = positions.nextSetBit(bit + 1)) {
            all = all.and(needs.apply(bit));
        }
        return all;
    }
}
