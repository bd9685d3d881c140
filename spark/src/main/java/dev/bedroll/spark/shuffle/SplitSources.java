package dev.bedroll.spark.shuffle;

import dev.bedroll.core.shuffle.FairSplits;
import dev.bedroll.spark.catalyst.FileTasks;
import dev.bedroll.spark.catalyst.Plans;
import dev.bedroll.spark.catalyst.ResplitScanExec;
import dev.bedroll.spark.catalyst.Stages;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.estimate.Cluster;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.execution.BaseLimitExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Divides a Parquet scan by the work in it, where Spark's division by file bytes would leave one task with most of it,
 * or make many that each read next to nothing.
 *
 * <pre>
 *   Exchange               Exchange
 *     Scan         ==&gt;       Resplit
 *                              Scan
 * </pre>
 *
 * Only under a shuffle, which hides the order of the tasks. Not for a bucketed scan.
 */
public final class SplitSources implements UnaryOperator<SparkPlan> {
    private static final String FEATURE = "split";

    /** The weights are rough, so a smaller gain may be none. */
    private static final double MIN_SPEED_UP = 1.1;

    @Override
    public SparkPlan apply(SparkPlan plan) {
        if (!Settings.isOn(Settings.SPLIT)
                || !Trees.exists(plan, ShuffleExchangeExec.class::isInstance)
                || Plans.isStreaming(plan)) {
            return plan;
        }
        boolean seesPartitions = Trees.exists(plan, FileTasks::seesPartitions);
        UnaryOperator<SparkPlan> splitScans = stage -> mapScans(
                stage,
                scan -> seesPartitions ? decline(scan, "the query's values depend on its tasks") : split(scan, stage));
        return Trees.transformUp(
                plan, node -> node instanceof ShuffleExchangeExec ? node.mapChildren(splitScans::apply) : node);
    }

    /** Applies {@code rule} to the scans of one stage, except those under a limit and those that are split already. */
    private static SparkPlan mapScans(SparkPlan operator, Function<FileSourceScanExec, SparkPlan> rule) {
        if (Stages.isInput(operator) || operator instanceof ResplitScanExec || operator instanceof BaseLimitExec) {
            return operator;
        }
        return operator instanceof FileSourceScanExec scan
                ? rule.apply(scan)
                : operator.mapChildren(child -> mapScans(child, rule));
    }

    private static SparkPlan split(FileSourceScanExec scan, SparkPlan stage) {
        if (!FileTasks.areFree(scan)) {
            return decline(scan, "its partitions are fixed");
        }
        if (FileTasks.skipsCorruptFiles(scan)) {
            return decline(scan, "ignoreCorruptFiles is on");
        }
        ScanWeights weights = ScanWeights.of(scan).orElse(null);
        if (weights == null) {
            return scan;
        }
        int slots = Cluster.slots(scan.session());
        Optional<String> againstPacking = Packing.obstacle(stage);
        FairSplitter splitter = new FairSplitter(weights, slots, againstPacking.isEmpty());
        List<List<PartitionedFile>> sparks = FileTasks.planned(scan);
        double[] before = sparks.stream().mapToDouble(weights::of).toArray();
        double[] after =
                splitter.resplit(sparks).stream().mapToDouble(weights::of).toArray();
        double total = Arrays.stream(before).sum();
        String remarks = weights.heaviestGroup() > MIN_SPEED_UP * total / slots
                ? "; one row group, which cannot be split, has " + percent(weights.heaviestGroup() / total)
                : "";
        if (before.length > slots && againstPacking.isPresent()) {
            remarks += "; not packed, as " + againstPacking.get();
        }
        if (duration(before, slots) <= MIN_SPEED_UP * duration(after, slots)) {
            return decline(scan, "no division would be much faster than " + describe(before) + remarks);
        }
        SparkPlan resplit = new ResplitScanExec(splitter, scan);
        Decisions.record(
                resplit,
                Decision.taken(FEATURE, subject(scan), describe(after) + ", for " + describe(before) + remarks));
        return resplit;
    }

    private static double duration(double[] tasks, int slots) {
        return FairSplits.makespan(
                Arrays.stream(tasks).map(work -> ScanWeights.PER_TASK + work).toArray(), slots);
    }

    private static String describe(double[] tasks) {
        DoubleSummaryStatistics work = Arrays.stream(tasks).summaryStatistics();
        return tasks.length + " tasks, the largest with " + percent(work.getMax() / work.getSum());
    }

    private static String percent(double share) {
        return Math.round(100 * share) + "% of the work";
    }

    private static SparkPlan decline(FileSourceScanExec scan, String reason) {
        Decisions.record(scan, Decision.declined(FEATURE, subject(scan), reason));
        return scan;
    }

    private static String subject(FileSourceScanExec scan) {
        return "the scan of " + Plans.tableName(scan);
    }
}
