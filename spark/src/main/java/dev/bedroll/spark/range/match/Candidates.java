package dev.bedroll.spark.range.match;

import dev.bedroll.core.interval.Algorithm;
import dev.bedroll.core.interval.BinScan;
import dev.bedroll.core.interval.BuildIndex;
import dev.bedroll.core.interval.Intervals;
import dev.bedroll.core.interval.Matches;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * The overlapping pairs of a batch of probes and a table. They are found some hundreds at a time and their rows then
 * touched in one tight loop, so that the processor waits for many cache misses at once instead of for each in turn.
 */
final class Candidates {
    private static final int AT_A_TIME = 256;

    private final TaskContext context = TaskContext.get();
    private final ProbeBatch batch;
    private final BuildTable table;
    private final BuildIndex.Prober prober;
    private final JoinMetrics metrics;
    private final @Nullable NearestMatches nearest;

    // The addresses of the pairs found, and the one in hand.
    private final long[] probes = new long[AT_A_TIME];
    private final long[] builds = new long[AT_A_TIME];
    private int found;
    private int current;

    // The search: its key, its next probe, and whether the probe before that may have more matches.
    private int key;
    private int nextProbe;
    private int keyEnd;
    private Matches matches = new BinScan();
    private boolean seeking;

    /** Keeps the compiler from dropping the touches. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    Candidates(MatchSpec spec, ProbeBatch batch, BuildTable table, NearestMatches.PairTest residual) {
        this.batch = batch;
        this.table = table;
        this.prober = table.index.new Prober(spec.model());
        this.metrics = spec.metrics();
        this.nearest = spec.goal() instanceof Goal.Nearest goal
                ? new NearestMatches(goal.nearness(), batch, table, residual)
                : null;
    }

    /** Starts on the batch's new rows. */
    void restart() {
        key = -1;
        nextProbe = 0;
        keyEnd = 0;
    }

    /** Moves to the next pair, or returns false if the batch has no more. */
    boolean next() {
        return ++current < found || findMore();
    }

    long probe() {
        return probes[current];
    }

    long build() {
        return builds[current];
    }

    /** Drops the other pairs of the probe in hand. */
    void skipProbe() {
        while (current + 1 < found && probes[current + 1] == probes[current]) {
            current++;
        }
        seeking &= current + 1 < found;
    }

    private boolean findMore() {
        context.killTaskIfInterrupted();
        Intervals intervals = batch.intervals;
        int count = 0;
        while (count < AT_A_TIME && (seeking || seekNextProbe(intervals))) {
            long match = matches.next();
            seeking = match != Matches.NONE;
            if (seeking) {
                probes[count] = intervals.payload(nextProbe - 1);
                builds[count++] = match;
            }
        }
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += batch.rows.touch(probes[i]) + table.rows.touch(builds[i]);
        }
        touched += sum;
        found = count;
        current = 0;
        return count > 0;
    }

    private boolean seekNextProbe(Intervals intervals) {
        while (nextProbe == keyEnd || (nextProbe = matches.skipHopeless(intervals, nextProbe, keyEnd)) == keyEnd) {
            if (nextProbe == intervals.size()) {
                return false;
            }
            openNextKey(intervals);
        }
        matches.seek(intervals, nextProbe++);
        return true;
    }

    private void openNextKey(Intervals intervals) {
        do {
            key++;
        } while (nextProbe == batch.bound(key + 1));
        keyEnd = batch.bound(key + 1);
        if (nearest == null) {
            matches = prober.open(key, intervals, nextProbe, keyEnd, !batch.isLast());
        } else {
            nearest.open(key, nextProbe, keyEnd);
            matches = nearest;
        }
        metrics.get(nearest == null ? prober.algorithm() : Algorithm.SWEEP).add(1);
    }
}
