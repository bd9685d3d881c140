package dev.bedroll.spark.scan.read;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.EnumMap;
import org.apache.spark.SparkContext;
import org.apache.spark.util.LongAccumulator;

/** The accumulators of one scan. */
public final class Counts implements Serializable {
    private final EnumMap<Count, LongAccumulator> accumulators = new EnumMap<>(Count.class);

    /** On the driver, before any task is made. */
    public void register(SparkContext context) {
        for (Count count : Count.values()) {
            accumulators.computeIfAbsent(count, any -> context.longAccumulator(count.label()));
        }
    }

    void add(Count count, long amount) {
        if (amount > 0) {
            requireNonNull(accumulators.get(count)).add(amount);
        }
    }

    public long get(Count count) {
        LongAccumulator accumulator = accumulators.get(count);
        return accumulator == null ? 0 : accumulator.sum();
    }
}
