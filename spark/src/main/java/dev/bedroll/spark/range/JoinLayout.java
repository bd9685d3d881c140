package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.core.interval.BuildIndex;
import dev.bedroll.core.interval.RangeCuts;
import dev.bedroll.core.shuffle.TaskCounts;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.estimate.Cluster;
import dev.bedroll.spark.estimate.Estimate;
import dev.bedroll.spark.estimate.Estimator;
import dev.bedroll.spark.estimate.Rows;
import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.exchange.Dealing;
import dev.bedroll.spark.range.exchange.RangePlan;
import dev.bedroll.spark.range.exec.JoinKind;
import dev.bedroll.spark.range.match.Goal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Which side of a join is held in memory, and how the two are brought together.
 *
 * @param shuffle null to broadcast a side
 * @param broadcastsProbes otherwise it is the build side
 */
record JoinLayout(JoinSide probe, JoinSide build, @Nullable RangePlan shuffle, boolean broadcastsProbes) {
    static JoinLayout choose(RangeJoin join, JoinSide left, JoinSide right, AttributeSet carried) {
        JoinKind kind = JoinKind.of(join.shape.type()).orElseThrow();
        Goal goal = join.shape.goal();
        Optional<Dealing> running = left.dealing().or(right::dealing);
        boolean probeIsLeft = running.map(Dealing::probeIsLeft)
                .orElseGet(
                        () -> goal.equals(Goal.PAIRS) ? probesLeft(join, kind, left, right) : join.shape.probeIsLeft());
        JoinSide probe = probeIsLeft ? left : right;
        JoinSide build = probeIsLeft ? right : left;
        boolean mayBroadcastProbes = goal instanceof Goal.Totals && running.isEmpty();
        if (mayBroadcastProbes && probe.isHinted(BROADCAST$.MODULE$)) {
            return new JoinLayout(probe, build, null, true);
        }
        // Without keys, a pinned side could only be shuffled to a single task. Spark too broadcasts its partner then.
        // It does so for any semi join without keys, and never reads the probes if the partner turns out to be empty.
        boolean mustBroadcast = probe.range.keys().isEmpty()
                && running.isEmpty()
                && (probe.isPinned()
                        || (kind == JoinKind.SEMI
                                && probe.mayFail()
                                && build.sampledRows().isEmpty()));
        if (kind != JoinKind.FULL && (build.canBroadcast() || mustBroadcast)) {
            return new JoinLayout(probe, build, null, false);
        }
        if (running.isPresent()) {
            return new JoinLayout(probe, build, running.get().plan(), false);
        }
        if (mayBroadcastProbes && areFew(probe, build, carried)) {
            return new JoinLayout(probe, build, null, true);
        }
        int partitions = partitions(probe, build, carried);
        Optional<RangeCuts> cuts;
        if (probe.isPinned()
                || build.isPinned()
                || (goal instanceof Goal.Nearest nearest && !nearest.byCoordinates())) {
            cuts = Optional.of(new RangeCuts(new long[0], partitions));
        } else {
            cuts = goal instanceof Goal.Nearest ? build.cutsOfHotKeys(partitions) : probe.cuts(build, partitions);
        }
        return new JoinLayout(probe, build, new RangePlan(partitions, cuts.orElse(null), join.shape.sampled()), false);
    }

    private static boolean probesLeft(RangeJoin join, JoinKind kind, JoinSide left, JoinSide right) {
        if (kind != JoinKind.INNER && kind != JoinKind.FULL) {
            return !join.shape.type().equals(RightOuter$.MODULE$);
        }
        Comparator<JoinSide> betterToBuild = Comparator.comparing((JoinSide side) -> !side.isHinted(BROADCAST$.MODULE$))
                .thenComparing(side -> !side.canBroadcast())
                .thenComparing(JoinSide::isPinned)
                .thenComparingDouble(side -> side.plan.stats().sizeInBytes().toDouble());
        return betterToBuild.compare(left, right) >= 0;
    }

    /** Whether the probes are worth broadcasting, though every task then passes them all. */
    private static boolean areFew(JoinSide probe, JoinSide build, AttributeSet carried) {
        Estimator estimator = new Estimator();
        Estimate probes = estimator.of(probe.plan);
        Rows builds = estimator.of(build.plan).rows();
        double threshold = (double) SQLConf.get().autoBroadcastJoinThreshold();
        double rows = probe.sampledRows().orElse(probes.rows().count());
        double bytes = rows
                * probes.bytes(payload(probe.plan, carried))
                / Math.max(1, probes.rows().count());
        boolean fits =
                probe.canBroadcast() || (probe.mayBroadcast() && probes.rows().grounded() && bytes <= threshold);
        double tasks = Math.max(
                Cluster.slots(SparkSession.active()),
                build.plan.stats().sizeInBytes().toDouble()
                        / (double) SQLConf.get().filesMaxPartitionBytes());
        return fits && (!probes.rows().grounded() || !builds.grounded() || rows * tasks <= builds.count());
    }

    /** Whole waves of tasks, each with no more than its share of bytes, or else Spark's count. */
    private static int partitions(JoinSide probe, JoinSide build, AttributeSet carried) {
        Estimator estimator = new Estimator();
        SQLConf conf = SQLConf.get();
        Rows probes = estimator.of(probe.plan).rows();
        Rows builds = estimator.of(build.plan).rows();
        if (conf.contains(SQLConf.SHUFFLE_PARTITIONS().key()) || !probes.grounded() || !builds.grounded()) {
            return conf.numShufflePartitions();
        }
        double bytes = builds.count() * BuildIndex.BYTES_EACH;
        for (JoinSide side : List.of(probe, build)) {
            Estimate estimate = estimator.of(side.plan);
            bytes += estimate.rows().count() * Block.RECORD_HEADER + estimate.bytes(payload(side.plan, carried));
        }
        int slots = Cluster.slots(SparkSession.active());
        // A guess may be far too high, so it asks for no more than Spark would have given.
        int most = probes.known() && builds.known() ? TaskCounts.MAX_TASKS : conf.numShufflePartitions();
        double tasks = Math.min(most, bytes / (double) Settings.MAX_BYTES_PER_TASK.get());
        return slots * (int) Math.max(1, Math.ceil(tasks / slots));
    }

    static List<Attribute> payload(LogicalPlan side, AttributeSet carried) {
        return list(side.output()).stream().filter(carried::contains).toList();
    }

    /** Whether adaptive execution has begun to shuffle a side, whatever the layout is now. */
    boolean wasShuffled() {
        return probe.dealing().or(build::dealing).isPresent();
    }

    @Override
    public String toString() {
        return shuffle == null
                ? "broadcasts the " + (broadcastsProbes ? probe : build).name() + " side"
                : "shuffles both sides into " + shuffle;
    }
}
