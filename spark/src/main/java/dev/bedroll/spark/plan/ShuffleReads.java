package dev.bedroll.spark.plan;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.optional;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.some;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.bedroll.spark.catalyst.Rules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.CoalesceShufflePartitions;
import org.apache.spark.sql.execution.adaptive.OptimizeShuffleWithLocalRead$;
import org.apache.spark.sql.execution.adaptive.OptimizeSkewInRebalancePartitions$;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Changes which partitions of a finished shuffle each task reads. Spark merges and splits them by the bytes written,
 * and Bedroll's bytes may stand for more work.
 */
public final class ShuffleReads {
    /** About how many times Spark's own rows shrink when they are compressed. */
    private static final double COMPRESSION = 4;

    /** Less than this is within the error of {@link #COMPRESSION}. */
    private static final double MIN_DENSITY = 1.5;

    private ShuffleReads() {}

    /** How many times more Spark would have written for the finished shuffles that {@code stage} reads, or 1. */
    public static double density(SparkPlan stage) {
        double written = 0;
        double asRows = 0;
        for (SparkPlan operator : Stages.operators(stage)) {
            if (operator instanceof ShuffleQueryStageExec shuffle
                    && shuffle.isMaterialized()
                    && shuffle.mapStats().isDefined()) {
                double bytes = (double) Arrays.stream(shuffle.mapStats().get().bytesByPartitionId())
                        .sum();
                written += bytes;
                asRows += Math.max(bytes, rowBytes((SparkPlan) shuffle.shuffle()) / COMPRESSION);
            }
        }
        return asRows > MIN_DENSITY * written ? asRows / written : 1;
    }

    private static double rowBytes(SparkPlan exchange) {
        SparkPlan writer = exchange instanceof EncodesItsRows
                ? exchange
                : exchange.children().head();
        return writer instanceof EncodesItsRows encoder ? (double) encoder.rowBytes() : 0;
    }

    /** Spark's setting for a number of bytes, divided by {@code divisor}. */
    public static Map.Entry<String, String> divided(ConfigEntry<Object> setting, double divisor) {
        long bytes = (Long) SQLConf.get().getConf(setting);
        return Map.entry(setting.key(), Long.toString(divided(bytes, divisor)));
    }

    /** It is never less than one byte. */
    public static long divided(long bytes, double divisor) {
        return Math.max(1, (long) ((double) bytes / divisor));
    }

    /**
     * Has Spark decide again how {@code stage} reads its shuffles. Its target and its least size for a task are divided
     * by these numbers and by the {@link #density}.
     */
    public static SparkPlan again(SparkPlan stage, double ofTarget, double ofLeast) {
        double density = density(stage);
        Map<String, String> smaller = Map.ofEntries(
                divided(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES(), density * ofTarget),
                divided(SQLConf.COALESCE_PARTITIONS_MIN_PARTITION_SIZE(), density * ofLeast));
        Rule<SparkPlan> coalesce = new CoalesceShufflePartitions(stage.session()) {
            @Override
            public SQLConf conf() {
                return SQLConf.get();
            }
        };
        return Rules.withSettings(smaller, () -> {
            SparkPlan plan = withPlainReads(stage, read -> true);
            for (Rule<SparkPlan> rule : List.of(
                    OptimizeSkewInRebalancePartitions$.MODULE$, coalesce, OptimizeShuffleWithLocalRead$.MODULE$)) {
                SparkPlan next = rule.apply(plan);
                plan = Stages.isValid(next) ? next : plan;
            }
            return plan;
        });
    }

    /** Undoes what adaptive execution did in the {@code chosen} reads of a stage, except for splitting skewed joins. */
    public static SparkPlan withPlainReads(SparkPlan stage, Predicate<AQEShuffleReadExec> chosen) {
        return withPlainReads(stage, chosen, false);
    }

    private static SparkPlan withPlainReads(
            SparkPlan plan, Predicate<AQEShuffleReadExec> chosen, boolean inSkewedJoin) {
        if (!(plan instanceof AQEShuffleReadExec read && read.child() instanceof ShuffleQueryStageExec shuffle)) {
            boolean skewed = inSkewedJoin || SkewedJoins.isSplit(plan);
            return plan.mapChildren(child -> withPlainReads(child, chosen, skewed));
        }
        if (!chosen.test(read)) {
            return read;
        }
        if (!inSkewedJoin || shuffle.mapStats().isEmpty()) {
            return shuffle;
        }
        return new AQEShuffleReadExec(shuffle, seq(unmerged(shuffle, list(read.partitionSpecs()))));
    }

    /** The same pieces of skewed partitions, and each other partition alone. Merging has dropped some empty ones. */
    private static List<ShufflePartitionSpec> unmerged(
            ShuffleQueryStageExec shuffle, List<ShufflePartitionSpec> specs) {
        ListMultimap<Integer, ShufflePartitionSpec> reads = ArrayListMultimap.create();
        for (ShufflePartitionSpec spec : specs) {
            if (spec instanceof PartialReducerPartitionSpec piece) {
                reads.put(piece.reducerIndex(), piece);
            } else if (spec instanceof CoalescedPartitionSpec range
                    && range.endReducerIndex() == range.startReducerIndex() + 1) {
                // It is repeated for each piece of the other side's.
                reads.put(range.startReducerIndex(), range);
            }
        }
        return IntStream.range(0, shuffle.shuffle().numPartitions())
                .boxed()
                .flatMap(partition -> reads.containsKey(partition)
                        ? reads.get(partition).stream()
                        : Stream.of(partitions(shuffle, partition, partition + 1)))
                .toList();
    }

    /** One task's read of the partitions {@code from} up to {@code to} of a finished shuffle. */
    public static ShufflePartitionSpec partitions(ShuffleQueryStageExec shuffle, int from, int to) {
        long bytes = optional(shuffle.mapStats())
                .map(written ->
                        Arrays.stream(written.bytesByPartitionId(), from, to).sum())
                .orElse(0L);
        return new CoalescedPartitionSpec(from, to, some(bytes));
    }
}
