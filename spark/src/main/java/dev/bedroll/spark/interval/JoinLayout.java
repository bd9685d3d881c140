package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.core.interval.BuildIndex;
import dev.bedroll.core.interval.RangeCuts;
import dev.bedroll.core.shuffle.TaskCounts;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.estimate.Cluster;
import dev.bedroll.spark.estimate.Estimate;
import dev.bedroll.spark.estimate.Estimator;
import dev.bedroll.spark.estimate.Rows;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Which side of a join is held in memory, and how the two are brought together.
 *
 * @param partitions see {@link JoinSpec}
 */
record JoinLayout(
        JoinSide probe,
        JoinSide build,
        int partitions,
        @Nullable RangeCuts cuts) {
    static JoinLayout choose(JoinType type, JoinKind kind, JoinSide left, JoinSide right, AttributeSet carried) {
        Estimator estimator = new Estimator();
        boolean buildsLeft = type.equals(RightOuter$.MODULE$);
        if (kind == JoinKind.INNER || kind == JoinKind.FULL) {
            Comparator<JoinSide> betterToBuild = Comparator.comparing(
                            (JoinSide side) -> !side.isHinted(BROADCAST$.MODULE$))
                    .thenComparing(side -> !side.canBroadcast())
                    .thenComparingDouble(side -> side.plan.stats().sizeInBytes().toDouble());
            buildsLeft = betterToBuild.compare(left, right) < 0;
        }
        JoinSide probe = buildsLeft ? right : left;
        JoinSide build = buildsLeft ? left : right;
        if (kind != JoinKind.FULL && build.canBroadcast()) {
            return new JoinLayout(probe, build, 0, null);
        }
        int partitions = partitions(estimator, probe, build, carried);
        RangeCuts cuts = JoinSide.sample(probe, build)
                .map(sample -> sample.cuts(
                        probe.scan()
                                .flatMap(ScanSide::startsByFooters)
                                .orElseGet(() ->
                                        JoinSide.sample(probe).orElseThrow().starts()),
                        partitions))
                .orElse(null);
        return new JoinLayout(probe, build, partitions, cuts);
    }

    /** Whole waves of tasks, each with no more than its share of bytes, or else Spark's count. */
    private static int partitions(Estimator estimator, JoinSide probe, JoinSide build, AttributeSet carried) {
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

    boolean broadcasts() {
        return partitions == 0;
    }

    @Override
    public String toString() {
        if (broadcasts()) {
            return "broadcasts the " + build.name + " side";
        }
        return "shuffles both sides into " + partitions + " partitions, by key and "
                + (cuts == null ? "ranges sampled as it runs" : cuts.ranges() + " ranges");
    }
}
