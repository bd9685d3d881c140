package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.catalyst.PipelineBreakExec;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/**
 * Plans a join of overlapping ranges so that it finds the overlaps without testing every pair.
 *
 * <pre>
 *   Join[a.s &lt; b.e AND b.s &lt; a.e]    ==&gt;    IntervalJoin[[a.s, a.e) overlaps [b.s, b.e)]
 * </pre>
 *
 * Not for bounds, such as strings, that have no numeric order.
 */
public final class PlanIntervalJoin extends SparkStrategy {
    private static final String FEATURE = "interval";

    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
        if (!(plan instanceof Join join) || !Settings.isOn(Settings.INTERVAL)) {
            return seqOf();
        }
        OverlapCondition condition = OverlapCondition.of(join).orElse(null);
        if (condition == null) {
            return seqOf();
        }
        boolean buildIsLeft =
                isPacked(join.left()) || (!isPacked(join.right()) && bytes(join.left()) < bytes(join.right()));
        LogicalPlan build = buildIsLeft ? join.left() : join.right();
        Optional<String> refusal = isPacked(build) ? Optional.empty() : refusal(join, condition, build);
        if (refusal.isPresent()) {
            Decisions.record(join, Decision.declined(FEATURE, condition.toString(), refusal.get()));
            return seqOf();
        }
        SparkPlan left = planLater(join.left());
        SparkPlan right = planLater(join.right());
        SparkPlan exec = new IntervalJoinExec(
                condition.left().expressions(),
                condition.left().open(),
                condition.right().expressions(),
                condition.right().open(),
                seq(condition.residual()),
                buildIsLeft,
                buildIsLeft ? left : new PipelineBreakExec(left),
                buildIsLeft ? new PipelineBreakExec(right) : right);
        Decisions.record(
                exec,
                Decision.taken(
                        FEATURE, condition.toString(), "broadcasts the " + (buildIsLeft ? "left" : "right") + " side"));
        return seqOf(exec);
    }

    private static Optional<String> refusal(Join join, OverlapCondition condition, LogicalPlan build) {
        if (!(join.joinType() instanceof InnerLike)
                || join.isStreaming()
                || !join.hint().equals(JoinHint.NONE())) {
            return Optional.of("not a plain inner join");
        }
        if (!Coordinate.supports(condition.left().start().dataType())
                || !join.condition().get().deterministic()) {
            return Optional.of("the bounds are not numbers or times");
        }
        if (!condition.left().keys().stream().allMatch(key -> UnsafeRowUtils.isBinaryStable(key.dataType()))) {
            return Optional.of("a key is collated");
        }
        return bytes(build) <= SQLConf.get().autoBroadcastJoinThreshold()
                ? Optional.empty()
                : Optional.of("neither side is small enough to broadcast");
    }

    private static double bytes(LogicalPlan side) {
        return side.stats().sizeInBytes().toDouble();
    }

    /** Whether adaptive execution has already broadcast {@code side} for this join. */
    private static boolean isPacked(LogicalPlan side) {
        return side instanceof org.apache.spark.sql.execution.adaptive.LogicalQueryStage stage
                && stage.physicalPlan() instanceof BroadcastQueryStageExec broadcast
                && broadcast.outputPartitioning() instanceof BroadcastPartitioning partitioning
                && partitioning.mode() instanceof PackedRows;
    }
}
