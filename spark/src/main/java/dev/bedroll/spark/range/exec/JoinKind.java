package dev.bedroll.spark.range.exec;

import dev.bedroll.spark.range.match.Interest;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;

/** What a join gives for a probe row. The side whose rows a join keeps is always the probe side. */
public enum JoinKind {
    INNER,
    /** Its pairs, or else itself. */
    OUTER,
    /** As {@link #OUTER}, and the build rows that no probe matched too. */
    FULL,
    SEMI,
    ANTI,
    /** Itself, and whether it has a match. */
    EXISTENCE;

    /** Gives nothing for a type that Bedroll does not run. */
    public static Optional<JoinKind> of(JoinType type) {
        if (type instanceof InnerLike || type instanceof ExistenceJoin) {
            return Optional.of(type instanceof InnerLike ? INNER : EXISTENCE);
        }
        return Optional.ofNullable(Map.<JoinType, JoinKind>of(
                        LeftOuter$.MODULE$, OUTER,
                        RightOuter$.MODULE$, OUTER,
                        FullOuter$.MODULE$, FULL,
                        LeftSemi$.MODULE$, SEMI,
                        LeftAnti$.MODULE$, ANTI)
                .get(type));
    }

    public boolean givesPairs() {
        return this == INNER || this == OUTER || this == FULL;
    }

    Interest interest() {
        return new Interest(givesPairs(), this != INNER, this == FULL);
    }

    public boolean keepsUnmatchedProbes() {
        return this != INNER && this != SEMI;
    }

    /** Whether a probe row comes out alone, once it is known whether it has a match. */
    boolean givesAlone(boolean matched) {
        return matched ? this == SEMI || this == EXISTENCE : keepsUnmatchedProbes();
    }
}
