package dev.bedroll.core.interval;

import java.util.Arrays;

/**
 * How wide some intervals are. It is made from a sample, so it may steer speed but never a result.
 *
 * @param cv the coefficient of variation: the standard deviation over the mean
 * @param spacing the mean distance from one start to the next
 */
public record Widths(double median, double p95, double p99, double mean, double cv, double spacing) {
    private static final int MAX_SAMPLED = 512;

    /** Of the intervals from {@code from} up to {@code to}, of which there must be one at least. */
    public static Widths of(Intervals intervals, int from, int to) {
        double[] widths = new double[Math.min(to - from, MAX_SAMPLED)];
        double sum = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < widths.length; i++) {
            int index = from + (int) ((long) i * (to - from) / widths.length);
            widths[i] = width(intervals.start(index), intervals.end(index));
            sum += widths[i];
            min = Math.min(min, intervals.start(index));
            max = Math.max(max, intervals.start(index));
        }
        double mean = sum / widths.length;
        double squares = 0;
        for (double width : widths) {
            squares += (width - mean) * (width - mean);
        }
        Arrays.sort(widths);
        return new Widths(
                widths[widths.length / 2],
                widths[widths.length * 95 / 100],
                widths[widths.length * 99 / 100],
                mean,
                Math.sqrt(squares / widths.length) / mean,
                width(min, max) / (to - from));
    }

    /** A rough median, at almost no cost. */
    static double typical(Intervals intervals, int from, int to) {
        double[] widths = new double[3];
        for (int i = 0; i < widths.length && from < to; i++) {
            int index = from + (to - from) / widths.length * i;
            widths[i] = width(intervals.start(index), intervals.end(index));
        }
        Arrays.sort(widths);
        return widths[1];
    }

    /** An inverted interval acts as a point. A difference can pass 2^63, so it is unsigned. */
    static double width(long start, long end) {
        return end <= start ? 1 : (double) ((end - start) >>> 1) * 2 + ((end - start) & 1) + 1;
    }

    /** The 99th percentile over the median. */
    public double tailRatio() {
        return p99 / median;
    }
}
