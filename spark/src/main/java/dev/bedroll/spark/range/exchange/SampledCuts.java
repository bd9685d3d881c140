package dev.bedroll.spark.range.exchange;

import dev.bedroll.core.interval.RangeCuts;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The cuts that the first side to run draws by a sample, on the driver. Equal joins of one query share an instance, so
 * that their exchanges are equal too.
 */
public final class SampledCuts {
    private final Map<Integer, RangeCuts> byPartitions = new HashMap<>();

    synchronized RangeCuts get(int partitions, Supplier<RangeCuts> bySample) {
        return byPartitions.computeIfAbsent(partitions, unknown -> bySample.get());
    }
}
