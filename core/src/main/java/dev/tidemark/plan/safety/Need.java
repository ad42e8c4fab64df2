package dev.tidemark.plan.safety;

import dev.tidemark.model.Identifier;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One assumption or obstacle.
 *
 * @param nodeId the node that it is about
 * @param doubt how much assuming it weighs against a plan, from {@link Doubt}; zero for a base assumption
 * @param detail words that complete its message, or none
 */
public record Need(
        Reason reason,
        String nodeId,
        List<Identifier> columns,
        int doubt,
        String detail,
        @Nullable Site site) {
    /** An assumption about a node's data. */
    public static Need assume(Reason reason, String nodeId, List<Identifier> columns, int doubt) {
        return new Need(reason, nodeId, columns, doubt, "", null);
    }

    /** An obstacle in a model's SQL. */
    public static Need obstacle(Reason reason, Site site) {
        return new Need(reason, site.nodeId(), List.of(), 0, "", site);
    }

    /** An obstacle that has no place in SQL. */
    public static Need obstacle(Reason reason, String nodeId) {
        return new Need(reason, nodeId, List.of(), 0, "", null);
    }

    public Need because(String words) {
        return new Need(reason, nodeId, columns, doubt, words, site);
    }

    public Need about(List<Identifier> others) {
        return new Need(reason, nodeId, others, doubt, detail, site);
    }

    public Need at(Site place) {
        return new Need(reason, nodeId, columns, doubt, detail, place);
    }

    /** The base assumption of that kind about the same columns. */
    public Need asBase(Reason base) {
        return assume(base, nodeId, columns, Doubt.NONE);
    }

    // Written out because sets of needs are compared all the time, and mostly before the JIT has warmed up.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Need need
                        && reason == need.reason
                        && doubt == need.doubt
                        && nodeId.equals(need.nodeId)
                        && detail.equals(need.detail)
                        && columns.equals(need.columns)
                        && Objects.equals(site, need.site));
    }

    @Override
    public int hashCode() {
        int hash = (reason.name().hashCode() * 31 + nodeId.hashCode()) * 31
                + (site == null ? 0 : site.span().start());
        for (Identifier column : columns) {
            hash = hash * 31 + column.text().hashCode();
        }
        return hash;
    }

    public Needs alone() {
        return Needs.of(this);
    }
}
