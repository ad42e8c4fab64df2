package dev.tidemark.plan.shape;

import dev.tidemark.plan.safety.Need;
import dev.tidemark.plan.safety.Needs;
import dev.tidemark.plan.safety.Reason;
import java.util.List;

/** Of all the reasons for which the ways to convert a model failed, keeps those that tell most. */
final class Obstacles {
    /** Each of these may only mean that the wrong way was tried, the first ones more than the last. */
    private static final List<Reason> VAGUE = List.of(
            Reason.NO_ENTITY,
            Reason.FULL_JOIN,
            Reason.NO_WATERMARK,
            Reason.INPUT_READ_TWICE,
            Reason.NO_KEY,
            Reason.ROWS_LEAVE,
            Reason.NULL_KEY);

    private Needs kept = Needs.NONE;
    private int rank = -1;

    void add(Needs obstacles) {
        int own = obstacles.stream().mapToInt(Obstacles::rank).max().orElse(-1);
        if (own > rank) {
            rank = own;
            kept = obstacles.filter(need -> rank(need) == own);
        }
    }

    private static int rank(Need need) {
        // A watermark that is there but not carried is a precise reason.
        int vague = need.reason() == Reason.NO_WATERMARK && !need.detail().isEmpty()
                ? VAGUE.size() - 1
                : VAGUE.indexOf(need.reason());
        if (vague >= 0) {
            return vague;
        }
        return VAGUE.size() + (need.reason().isIgnorance() ? 0 : 1);
    }

    Needs mostTelling() {
        return kept;
    }
}
