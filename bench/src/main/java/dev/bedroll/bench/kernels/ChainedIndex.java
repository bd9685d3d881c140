package dev.bedroll.bench.kernels;

import dev.bedroll.core.interval.Intervals;
import dev.bedroll.core.interval.Matches;

/**
 * A rival to the join's kernels, after the idea of superintervals: intervals in order of start, each linked to the
 * nearest earlier one that ends no sooner. It takes probes in any order.
 */
final class ChainedIndex implements Matches {
    private final long[] starts;
    private final Intervals intervals;
    private final int[] longerBefore;
    private long probeStart;
    private int next;

    ChainedIndex(Intervals intervals) {
        this.intervals = intervals;
        intervals.sort(0, intervals.size());
        starts = new long[intervals.size()];
        longerBefore = new int[intervals.size()];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = intervals.start(i);
            int before = i - 1;
            while (before >= 0 && intervals.end(before) < intervals.end(i)) {
                before = longerBefore[before];
            }
            longerBefore[i] = before;
        }
    }

    @Override
    public void seek(long start, long end) {
        int after = 0;
        for (int rest = starts.length; rest > 0; rest >>>= 1) {
            after += starts[after + (rest >>> 1)] <= end ? rest - (rest >>> 1) : 0;
        }
        next = after - 1;
        probeStart = start;
    }

    @Override
    public long next() {
        while (next >= 0 && intervals.end(next) < probeStart) {
            next = longerBefore[next];
        }
        return next < 0 ? NONE : intervals.payload(next--);
    }
}
