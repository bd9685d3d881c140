package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.core.interval.RangeCuts;
import dev.bedroll.parquet.footer.Bounds;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.plan.Joins;
import dev.bedroll.spark.range.condition.Range;
import dev.bedroll.spark.range.exchange.Dealing;
import dev.bedroll.spark.range.exchange.IntervalSample;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.NO_BROADCAST_AND_REPLICATION$;
import org.apache.spark.sql.catalyst.plans.logical.NO_BROADCAST_HASH$;

/** One input of a join that is being planned. */
final class JoinSide {
    private static final int POINTS_PER_GROUP = 16;

    final boolean isLeft;
    final LogicalPlan plan;
    final Range range;
    private final Optional<JoinStrategyHint> hint;
    private final SideRows rows;

    JoinSide(boolean isLeft, LogicalPlan plan, Range range, Optional<HintInfo> hints) {
        this.isLeft = isLeft;
        this.plan = plan;
        this.range = range;
        this.hint = hints.flatMap(info -> optional(info.strategy()));
        this.rows = new SideRows(undealt(), List.of(range));
    }

    String name() {
        return isLeft ? "left" : "right";
    }

    Optional<Dealing> dealing() {
        return Packed.dealing(plan);
    }

    LogicalPlan undealt() {
        return Packed.rowsOf(plan);
    }

    boolean isHinted(JoinStrategyHint strategy) {
        return hint.equals(Optional.of(strategy));
    }

    /** Whether each row must meet all its matches in one task. See {@link Joins#forbidsReplication}. */
    boolean isPinned() {
        return isHinted(NO_BROADCAST_AND_REPLICATION$.MODULE$);
    }

    boolean mayBroadcast() {
        return !isHinted(NO_BROADCAST_HASH$.MODULE$) && !isPinned();
    }

    /** By Spark's own estimate and thresholds. */
    boolean canBroadcast() {
        return isHinted(BROADCAST$.MODULE$) || (mayBroadcast() && Joins.isSmallEnoughToBroadcast(plan));
    }

    boolean mayFail() {
        return Trees.exists(undealt(), operator -> !operator.expressions().forall(Expressions::cannotFail));
    }

    /** How many rows pass its filters, if a sample says so. It then has at least one. */
    Optional<Double> sampledRows() {
        return rows.kept();
    }

    /** Cuts for this side as the probes, if both sides have a sample. */
    Optional<RangeCuts> cuts(JoinSide build, int partitions) {
        return rows.packed(range)
                .flatMap(probes -> build.rows
                        .packed(build.range)
                        .map(builds -> new IntervalSample(Stream.concat(probes.stream(), builds.stream())
                                        .toList())
                                .cuts(starts(probes), partitions)));
    }

    /** Cuts for this side as the points among which the nearest are sought, if it has a sample. */
    Optional<RangeCuts> cutsOfHotKeys(int partitions) {
        return rows.packed(range).map(points -> new IntervalSample(points).cutsOfHotKeys(starts(points), partitions));
    }

    /** For a decision, which never holds a value from the data. */
    String describe() {
        return name() + ": " + rows.stored().map(count -> count + " rows").orElse("no statistics");
    }

    /**
     * If the row groups are in some order, a sample of three of them misses most coordinates. Then the starts are
     * spread evenly within each group's bounds.
     */
    private long[] starts(List<byte[]> sample) {
        List<Bounds.OfLong> groups = rows.boundsOfGroups(range.start());
        double domain = groups.stream()
                .reduce((a, b) -> (Bounds.OfLong) a.union(b).orElseThrow())
                .stream()
                .mapToDouble(SideRows::span)
                .sum();
        if (groups.stream().mapToDouble(SideRows::span).average().orElse(domain) >= domain / 2) {
            return new IntervalSample(sample).starts();
        }
        return groups.stream()
                .flatMapToLong(group -> IntStream.range(0, POINTS_PER_GROUP)
                        .mapToLong(i ->
                                group.min() + (group.max() / POINTS_PER_GROUP - group.min() / POINTS_PER_GROUP) * i))
                .toArray();
    }
}
