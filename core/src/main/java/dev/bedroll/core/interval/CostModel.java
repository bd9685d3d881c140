package dev.bedroll.core.interval;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the algorithm for one partition. The constants are nanoseconds, fitted to the kernel benchmark.
 *
 * @param forced the algorithm to use whatever it costs, if any
 * @param tailRatioThreshold beyond this {@link Widths#tailRatio} no one width suits the bins
 * @param cvThreshold likewise for {@link Widths#cv}
 */
public record CostModel(@Nullable Algorithm forced, double tailRatioThreshold, double cvThreshold)
        implements Serializable {
    /** Up to this many build intervals, preparing costs more than testing them all. */
    static final int MAX_SCANNED = 8;

    /** Beyond this {@link Bins#crowding}, the bins are given up. */
    static final double MAX_CROWDING = 16;

    private static final double COMPARE = 1.2;
    private static final double SWEEP_STEP = 4;
    private static final double SWEEP_PROBE = 8;
    private static final double HASH_INSERT = 12;
    private static final double HASH_PROBE = 14;

    /**
     * The work in hand on one side.
     *
     * @param sorted whether the intervals are in order of start
     */
    public record Side(double count, boolean sorted) {
        double sortCost() {
            return sorted ? 0 : count * Math.log(Math.max(2, count)) / Math.log(2) * COMPARE;
        }
    }

    /** {@code passes} is how many batches like {@code probes} are left to pay for sorting or binning the build side. */
    Algorithm choose(Widths widths, Side build, boolean binned, Side probes, double passes) {
        if (widths.tailRatio() > tailRatioThreshold || widths.cv() > cvThreshold) {
            return Algorithm.SWEEP;
        }
        double replication = 1 + Math.min(1, widths.mean() / widths.p95());
        double sweep = build.sortCost() / passes
                + probes.sortCost()
                + build.count() * SWEEP_STEP
                + probes.count() * SWEEP_PROBE;
        double bins = (binned ? 0 : build.count() * replication * HASH_INSERT / passes) + probes.count() * HASH_PROBE;
        return bins < sweep ? Algorithm.BINS : Algorithm.SWEEP;
    }
}
