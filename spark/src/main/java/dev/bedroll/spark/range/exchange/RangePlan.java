package dev.bedroll.spark.range.exchange;

import static java.util.Objects.requireNonNull;

import dev.bedroll.core.interval.RangeCuts;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How both sides of a join are shuffled. The cuts are settled on the driver, so every attempt of a task cuts alike. */
public final class RangePlan implements Serializable {
    private final int partitions;
    private final @Nullable RangeCuts planned;
    private final transient @Nullable SampledCuts sampled;

    /** {@code sampled} counts only if no cuts are {@code planned}. */
    public RangePlan(int partitions, @Nullable RangeCuts planned, SampledCuts sampled) {
        this.partitions = partitions;
        this.planned = planned;
        this.sampled = planned == null ? sampled : null;
    }

    public int partitions() {
        return partitions;
    }

    RangeCuts cuts(Supplier<RangeCuts> bySample) {
        return sampled == null ? requireNonNull(planned) : sampled.get(partitions, bySample);
    }

    /** Once a side has begun to run. */
    public boolean hasSeveralRanges() {
        RangeCuts cuts = cuts(() -> {
            throw new IllegalStateException("neither side has run");
        });
        return cuts.ranges() > 1;
    }

    /** Spark runs equal exchanges once, so equal plans must be sure to cut alike. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RangePlan that
                && partitions == that.partitions
                && Objects.equals(planned, that.planned)
                && Objects.equals(sampled, that.sampled);
    }

    @Override
    public int hashCode() {
        return Objects.hash(partitions, planned);
    }

    @Override
    public String toString() {
        return partitions + " partitions, by key and "
                + (planned == null ? "ranges sampled as it runs" : planned.ranges() + " ranges");
    }
}
