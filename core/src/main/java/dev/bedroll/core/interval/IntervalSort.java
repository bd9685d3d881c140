package dev.bedroll.core.interval;

import static dev.bedroll.core.interval.Intervals.STRIDE;

/**
 * Sorts interval records by start. Two radix passes order them by the highest bits in which the starts differ, with
 * enough bits that few agree in all. That leaves next to nothing for the comparisons, whose branches are what costs.
 */
final class IntervalSort {
    private static final int INSERTION_LIMIT = 24;
    private static final int MAX_DIGIT_BITS = 11;

    /** The two digits have about 2 to this power values for each record. */
    private static final int SPARE_BITS = 4;

    private IntervalSort() {}

    /** {@code scratch} must have room for the range. */
    static void sort(long[] records, int from, int to, long[] scratch) {
        if (to - from > INSERTION_LIMIT) {
            distribute(records, from, to, scratch);
        }
        // What is left out of order is within short runs.
        for (int i = from + 1; i < to; i++) {
            long start = records[i * STRIDE];
            if (start < records[(i - 1) * STRIDE]) {
                long end = records[i * STRIDE + 1];
                long payload = records[i * STRIDE + 2];
                int j = i;
                for (; j > from && records[(j - 1) * STRIDE] > start; j--) {
                    move(records, j - 1, records, j);
                }
                records[j * STRIDE] = start;
                records[j * STRIDE + 1] = end;
                records[j * STRIDE + 2] = payload;
            }
        }
    }

    private static void distribute(long[] records, int from, int to, long[] scratch) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, records[i * STRIDE]);
            max = Math.max(max, records[i * STRIDE]);
        }
        if (min == max) {
            return;
        }
        int bits = Math.min(MAX_DIGIT_BITS, (Integer.SIZE - Integer.numberOfLeadingZeros(to - from) + SPARE_BITS) / 2);
        int mask = (1 << bits) - 1;
        // Differences are unsigned, as they can pass 2^63.
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - 2 * bits);
        int[] nextByLow = new int[mask + 1];
        int[] nextByHigh = new int[mask + 1];
        for (int i = from; i < to; i++) {
            int digits = (int) ((records[i * STRIDE] - min) >>> shift);
            nextByLow[digits & mask]++;
            nextByHigh[digits >>> bits]++;
        }
        countsToPositions(nextByLow, 0);
        countsToPositions(nextByHigh, from);
        for (int i = from; i < to; i++) {
            move(records, i, scratch, nextByLow[(int) ((records[i * STRIDE] - min) >>> shift) & mask]++);
        }
        for (int i = 0; i < to - from; i++) {
            move(scratch, i, records, nextByHigh[(int) ((scratch[i * STRIDE] - min) >>> shift) >>> bits]++);
        }
        if (shift > 0) {
            distributeLongRuns(records, from, to, scratch, min, shift);
        }
    }

    /** A run is records whose starts, less {@code min}, differ only in the lowest {@code shift} bits. */
    private static void distributeLongRuns(long[] records, int from, int to, long[] scratch, long min, int shift) {
        for (int first = from; first + INSERTION_LIMIT < to; first++) {
            long digits = (records[first * STRIDE] - min) >>> shift;
            int end = first + INSERTION_LIMIT;
            while (end < to && (records[end * STRIDE] - min) >>> shift == digits) {
                end++;
            }
            if (end > first + INSERTION_LIMIT) {
                distribute(records, first, end, scratch);
                first = end - 1;
            }
        }
    }

    private static void countsToPositions(int[] counts, int first) {
        for (int digit = 0, position = first; digit < counts.length; digit++) {
            int count = counts[digit];
            counts[digit] = position;
            position += count;
        }
    }

    static void move(long[] source, int from, long[] target, int to) {
        target[to * STRIDE] = source[from * STRIDE];
        target[to * STRIDE + 1] = source[from * STRIDE + 1];
        target[to * STRIDE + 2] = source[from * STRIDE + 2];
    }
}
