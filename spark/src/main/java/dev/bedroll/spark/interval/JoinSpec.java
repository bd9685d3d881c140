package dev.bedroll.spark.interval;

import dev.bedroll.core.interval.RangeCuts;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an interval join does with its two inputs.
 *
 * @param columns for each output column, its place in the probe payload, then the build payload, then whether the probe
 *     row has a match
 * @param partitions how many to shuffle both sides into, or 0 to broadcast the build side
 * @param cuts where to cut the coordinates, if a sample could be had while planning
 * @param description the join's condition, for EXPLAIN
 */
public record JoinSpec(
        JoinKind kind,
        int probeWidth,
        int buildWidth,
        List<Integer> columns,
        int partitions,
        @Nullable RangeCuts cuts,
        String description)
        implements Serializable {
    boolean broadcasts() {
        return partitions == 0;
    }

    @Override
    public String toString() {
        return kind + ", " + description + (broadcasts() ? ", broadcast" : ", " + partitions + " partitions");
    }
}
