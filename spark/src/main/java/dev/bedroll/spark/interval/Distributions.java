package dev.bedroll.spark.interval;

import dev.bedroll.core.interval.RangeCuts;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Brings the two sides of a join together, and gives one {@link Joiner} for each task. Its shuffles and broadcasts move
 * blocks, so they are kept from adaptive execution, which would take a count of blocks for one of rows.
 */
final class Distributions {
    /** How many partitions of each side a sample at run time looks at. */
    private static final int MAX_SAMPLED_PARTITIONS = 32;

    private Distributions() {}

    static JavaRDD<Joiner> broadcast(JavaRDD<byte[]> probes, JavaRDD<byte[]> build, JoinTask task) {
        SharedBlocks blocks = SharedBlocks.of(build);
        return probes.mapPartitions(input -> List.of(
                        new Joiner(task, new Passes(task, input, BuildTable.shared(blocks.get()))))
                .iterator());
    }

    /** {@code sampled} are the sides that may be computed once more, if {@code spec} has no cuts. */
    static JavaRDD<Joiner> byRange(
            JavaRDD<byte[]> probes,
            JavaRDD<byte[]> build,
            List<JavaRDD<byte[]>> sampled,
            JoinSpec spec,
            JoinTask task) {
        RangeCuts cuts = spec.cuts() != null ? spec.cuts() : sample(sampled).cuts(spec.partitions());
        SQLMetric copies = task.metrics().get(JoinMetrics.COPIES);
        JavaRDD<byte[]> probeRanges = RangeShuffle.of(probes, cuts, copies);
        JavaRDD<byte[]> buildRanges = RangeShuffle.of(build, cuts, copies);
        JavaRDD<byte[]> allProbes = cuts.ranges() > 1 && task.kind() != JoinKind.INNER
                ? concat(probeRanges, CrossingRows.settle(probeRanges, buildRanges, task.existence(false)))
                : probeRanges;
        JavaRDD<byte[]> allBuilds = cuts.ranges() > 1 && task.kind() == JoinKind.FULL
                ? concat(buildRanges, CrossingRows.settle(buildRanges, probeRanges, task.existence(true)))
                : buildRanges;
        return allProbes.zipPartitions(
                allBuilds,
                (probe, table) -> List.of(new Joiner(task, new Passes(task, probe, table)))
                        .iterator());
    }

    private static JavaRDD<byte[]> concat(JavaRDD<byte[]> first, JavaRDD<byte[]> second) {
        return first.zipPartitions(
                second,
                (a, b) -> CollectionConverters.asJava(
                        CollectionConverters.asScala(a).<byte[]>concat(() -> CollectionConverters.asScala(b))));
    }

    /** The first block of evenly spaced partitions. The driver draws it once, so every attempt of a task cuts alike. */
    private static IntervalSample sample(List<JavaRDD<byte[]>> sides) {
        IntervalSample sample = new IntervalSample();
        for (JavaRDD<byte[]> side : sides) {
            int all = side.getNumPartitions();
            int chosen = Math.min(all, MAX_SAMPLED_PARTITIONS);
            List<byte[]>[] firsts = side.mapPartitions(blocks ->
                            blocks.hasNext() ? List.of(blocks.next()).iterator() : Collections.<byte[]>emptyIterator())
                    .collectPartitions(IntStream.range(0, chosen)
                            .map(i -> (int) ((long) i * all / chosen))
                            .toArray());
            Arrays.stream(firsts).flatMap(List::stream).forEach(sample::add);
        }
        return sample;
    }
}
