package dev.bedroll.core.interval;

import static dev.bedroll.core.interval.Intervals.STRIDE;

/** Sorts interval records by start: a radix sort from the highest bits in which the starts differ. */
final class IntervalSort {
    private static final int INSERTION_LIMIT = 24;
    private static final int MAX_BITS = 14;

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
        // Differences are unsigned, as they can pass 2^63.
        int bits = Math.min(MAX_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - bits);
        int buckets = (int) ((max - min) >>> shift) + 1;
        int[] next = new int[buckets + 1];
        for (int i = from; i < to; i++) {
            next[(int) ((records[i * STRIDE] - min) >>> shift) + 1]++;
        }
        for (int bucket = 0; bucket < buckets; bucket++) {
            next[bucket + 1] += next[bucket];
        }
        for (int i = from; i < to; i++) {
            move(records, i, scratch, next[(int) ((records[i * STRIDE] - min) >>> shift)]++);
        }
        System.arraycopy(scratch, 0, records, from * STRIDE, (to - from) * STRIDE);
        for (int bucket = 0, begin = 0; shift > 0 && bucket < buckets; begin = next[bucket++]) {
            if (next[bucket] - begin > INSERTION_LIMIT) {
                distribute(records, from + begin, from + next[bucket], scratch);
            }
        }
    }

    static void move(long[] source, int from, long[] target, int to) {
        target[to * STRIDE] = source[from * STRIDE];
        target[to * STRIDE + 1] = source[from * STRIDE + 1];
        target[to * STRIDE + 2] = source[from * STRIDE + 2];
    }
}
