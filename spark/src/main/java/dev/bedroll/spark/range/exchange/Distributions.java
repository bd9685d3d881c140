package dev.bedroll.spark.range.exchange;

import dev.bedroll.spark.range.match.Inputs;
import dev.bedroll.spark.range.match.Interest;
import dev.bedroll.spark.range.match.MatchSpec;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Brings the two sides of a join together, and gives the inputs of each task. */
public final class Distributions {
    /** The probe side, which is asked for once it is known whether the build side has rows. */
    public interface Probes {
        JavaRDD<byte[]> blocks(boolean mayMatch);
    }

    private Distributions() {}

    public static JavaRDD<Inputs> broadcast(Probes probes, JavaRDD<byte[]> build) {
        SharedBlocks blocks = SharedBlocks.of(build);
        return probes.blocks(blocks.get().length > 0)
                .mapPartitions(input -> List.of(new Inputs(input, blocks.get())).iterator());
    }

    /** Each task meets all probes with its own part of the build side. There is at least one task. */
    public static JavaRDD<Inputs> broadcastProbes(JavaRDD<byte[]> probes, Probes build) {
        SharedBlocks blocks = SharedBlocks.of(probes);
        JavaRDD<byte[]> parts = build.blocks(blocks.get().length > 0);
        if (parts.getNumPartitions() == 0) {
            parts = JavaSparkContext.fromSparkContext(parts.context()).parallelize(List.<byte[]>of(), 1);
        }
        return parts.mapPartitions(part -> List.of(
                        new Inputs(Arrays.asList(blocks.get()).iterator(), part))
                .iterator());
    }

    /** Of two sides that are shuffled already. {@code unsettled} says whose rows may have crossed a cut, and matter. */
    public static JavaRDD<Inputs> byRange(
            JavaRDD<byte[]> probes, JavaRDD<byte[]> build, MatchSpec spec, Interest unsettled) {
        JavaRDD<byte[]> allProbes = unsettled.probes() ? CrossingRows.withSettled(probes, build, spec) : probes;
        JavaRDD<byte[]> allBuilds =
                unsettled.loneBuilds() ? CrossingRows.withSettled(build, probes, spec.mirrored()) : build;
        return allProbes.zipPartitions(
                allBuilds, (probe, table) -> List.of(new Inputs(probe, table)).iterator());
    }
}
