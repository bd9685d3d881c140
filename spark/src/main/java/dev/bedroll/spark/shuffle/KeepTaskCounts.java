package dev.bedroll.spark.shuffle;

import static dev.bedroll.spark.catalyst.Scala.seq;

import com.google.common.collect.Lists;
import dev.bedroll.spark.catalyst.JavaExec;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.decision.Numbers;
import dev.bedroll.spark.plan.ShuffleReads;
import dev.bedroll.spark.plan.SkewedJoins;
import dev.bedroll.spark.plan.Stages;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/**
 * Undoes Spark's merging of the partitions of a shuffle that Bedroll sized, and merges them into the tasks that their
 * bytes, now known, call for. Not where Spark found that it can read them locally, nor in a stage with a skewed
 * join or another extension's.
 */
public final class KeepTaskCounts implements UnaryOperator<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan stage) {
        if (!appliesTo(stage)) {
            return stage;
        }
        SparkPlan plain = ShuffleReads.withPlainReads(
                stage, read -> !read.isLocalRead() && Boundary.of(read.child()).isPresent());
        IdentityHashMap<SparkPlan, SparkPlan> merged = new IdentityHashMap<>();
        for (InputGroup group : InputGroup.of(plain)) {
            if (stage.conf().coalesceShufflePartitionsEnabled()
                    && group.inputs().stream()
                            .allMatch(input -> Boundary.of(input).isPresent())
                    && group.consumers().stream().noneMatch(AQEShuffleReadExec.class::isInstance)) {
                merge(Lists.transform(group.inputs(), input -> (ShuffleQueryStageExec) input), merged);
            }
        }
        return Stages.replaceInputs(plain, merged);
    }

    /** Whether it leaves none of the reads of {@code stage} to Spark. */
    static boolean decidesAll(SparkPlan stage) {
        return Settings.isOn(Settings.SHUFFLE)
                && appliesTo(stage)
                && !Trees.exists(
                        stage,
                        operator -> operator instanceof ShuffleQueryStageExec
                                ? Boundary.of(operator).isEmpty()
                                : operator instanceof AQEShuffleReadExec read && read.isLocalRead());
    }

    private static boolean appliesTo(SparkPlan stage) {
        return Trees.exists(stage, operator -> Boundary.of(operator).isPresent())
                && !Trees.exists(stage, operator -> SkewedJoins.isSplit(operator) || mayPairSilently(operator));
    }

    /** Comet's joins pair the partitions of their inputs but require no distribution, so no check sees a mismatch. */
    private static boolean mayPairSilently(SparkPlan operator) {
        return operator.children().count(child -> !Stages.isBroadcast(child)) > 1
                && !(operator instanceof JavaExec)
                && !operator.getClass().getName().startsWith(SparkPlan.class.getPackageName());
    }

    private static void merge(List<ShuffleQueryStageExec> shuffles, IdentityHashMap<SparkPlan, SparkPlan> merged) {
        double bytes = shuffles.stream()
                .mapToDouble(
                        shuffle -> shuffle.getRuntimeStatistics().sizeInBytes().doubleValue()
                                * Boundary.of(shuffle).orElseThrow().expansion())
                .sum();
        int written = shuffles.get(0).shuffle().numPartitions();
        int inherited = shuffles.stream()
                .mapToInt(shuffle -> Boundary.of(shuffle).orElseThrow().inherited())
                .max()
                .orElseThrow();
        int tasks = SizeStages.taskCounts(shuffles.get(0))
                .choose(inherited, bytes, written)
                .tasks();
        if (tasks >= written
                || shuffles.stream().anyMatch(shuffle -> shuffle.shuffle().numPartitions() != written)) {
            return;
        }
        String detail =
                Numbers.count(tasks, "task") + " for its " + Numbers.bytes(bytes) + " in " + written + " partitions";
        for (ShuffleQueryStageExec shuffle : shuffles) {
            SparkPlan read = new AQEShuffleReadExec(
                    shuffle,
                    seq(LongStream.range(0, tasks)
                            .mapToObj(task -> ShuffleReads.partitions(
                                    shuffle, (int) (task * written / tasks), (int) ((task + 1) * written / tasks)))
                            .toList()));
            Decisions.record(read, Decision.taken(SizeStages.FEATURE, "the read of stage " + shuffle.id(), detail));
            merged.put(shuffle, read);
        }
    }
}
