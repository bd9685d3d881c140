package dev.bedroll.core.interval;

import java.util.Arrays;

/**
 * Totals the build intervals that overlap each of m probes, in (n + m) log m however many pairs there are. Probes are
 * taken in order of end. Before each, the build intervals that start by then are put into a Fenwick tree, at the last
 * probe start that they reach. It never subtracts, so it serves minima, and sums of floating-point numbers, too.
 */
public final class OverlapTotals {
    /** The probes' numbers in order of end, and for each of those the place of its start, counted from the last. */
    private final int[] byEnd;

    private final int[] placeOfStart;

    /** The build intervals' numbers, grouped by the first probe that they start in time for. */
    private final int[] arriving;

    private final int[] arrivedBy;

    /** For each of {@link #arriving}, the place of the last start that it reaches. */
    private final int[] reach;

    /** The payloads of both are numbers, by which {@link #fold} finds values and files totals. */
    public OverlapTotals(Intervals probes, Intervals build) {
        int count = probes.size();
        Intervals starts = new Intervals();
        Intervals ends = new Intervals();
        for (int i = 0; i < count; i++) {
            // A list is sorted by its starts.
            ends.add(0, /* start= */ probes.end(i), /* end= */ probes.start(i), probes.payload(i));
        }
        ends.sort(0, count);
        byEnd = new int[count];
        for (int i = 0; i < count; i++) {
            byEnd[i] = (int) ends.payload(i);
            starts.add(0, ~ends.end(i), 0, i);
        }
        starts.sort(0, count);
        placeOfStart = new int[count];
        for (int place = 0; place < count; place++) {
            placeOfStart[(int) starts.payload(place)] = place;
        }

        Ranks amongEnds = new Ranks(ends);
        Ranks amongStarts = new Ranks(starts);
        int[] firsts = new int[build.size()];
        arrivedBy = new int[count + 2];
        for (int i = 0; i < firsts.length; i++) {
            firsts[i] = amongEnds.below(build.start(i));
            arrivedBy[firsts[i] + 1]++;
        }
        for (int probe = 0; probe <= count; probe++) {
            arrivedBy[probe + 1] += arrivedBy[probe];
        }
        arriving = new int[firsts.length];
        reach = new int[firsts.length];
        for (int i = 0; i < firsts.length; i++) {
            int slot = arrivedBy[firsts[i]]++;
            arriving[slot] = (int) build.payload(i);
            reach[slot] = amongStarts.below(~build.end(i));
        }
    }

    /** Combines each probe's total into its place in {@code totals}. */
    public void fold(Fold fold, long[] totals) {
        int count = byEnd.length;
        long[] tree = new long[count + 1];
        Arrays.fill(tree, fold.nothing());
        long[] values = fold.values();
        for (int probe = 0, next = 0; probe < count; probe++) {
            while (next < arrivedBy[probe]) {
                // Neighbours mostly reach the same place, and then climb the tree together.
                int place = reach[next];
                long value = values[arriving[next++]];
                for (; next < arrivedBy[probe] && reach[next] == place; next++) {
                    value = fold.apply(value, values[arriving[next]]);
                }
                for (int node = place + 1; node <= count; node += node & -node) {
                    tree[node] = fold.apply(tree[node], value);
                }
            }
            long total = totals[byEnd[probe]];
            for (int node = placeOfStart[probe] + 1; node > 0; node -= node & -node) {
                total = fold.apply(total, tree[node]);
            }
            totals[byEnd[probe]] = total;
        }
    }

    /** Counts sorted starts that are less than a value. A table of the leading bits spares most of a binary search. */
    private static final class Ranks {
        private final long[] sorted;
        private final int[] firstOfCell;
        private final int shift;

        Ranks(Intervals intervals) {
            sorted = new long[intervals.size()];
            Arrays.setAll(sorted, intervals::start);
            int bits = Integer.SIZE - Integer.numberOfLeadingZeros(sorted.length) + 1;
            long span = sorted.length == 0 ? 0 : sorted[sorted.length - 1] - sorted[0];
            shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - bits);
            firstOfCell = new int[(int) (span >>> shift) + 2];
            for (long value : sorted) {
                firstOfCell[cellOf(value) + 1]++;
            }
            for (int cell = 1; cell < firstOfCell.length; cell++) {
                firstOfCell[cell] += firstOfCell[cell - 1];
            }
        }

        private int cellOf(long value) {
            return (int) ((value - sorted[0]) >>> shift);
        }

        int below(long value) {
            if (sorted.length == 0 || value <= sorted[0] || value > sorted[sorted.length - 1]) {
                return sorted.length == 0 || value <= sorted[0] ? 0 : sorted.length;
            }
            int cell = cellOf(value);
            int low = firstOfCell[cell];
            for (int rest = firstOfCell[cell + 1] - low; rest > 0; rest >>>= 1) {
                low += sorted[low + (rest >>> 1)] < value ? rest - (rest >>> 1) : 0;
            }
            return low;
        }
    }
}
