package dev.bedroll.core.shuffle;

import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** Divides weighted pieces of work among tasks. */
public final class FairSplits {
    /** Brings the heaviest task within a millionth of the total of the best possible. */
    private static final int BISECTIONS = 20;

    private FairSplits() {}

    /**
     * Cuts the pieces into at most {@code tasks} runs of neighbours, so that the heaviest run is as light as it can be.
     *
     * @return for each run, the piece after its last
     */
    public static int[] cut(double[] weights, int tasks) {
        double tooSmall = 0;
        double enough = Arrays.stream(weights).sum() * 2;
        for (int i = 0; i < BISECTIONS; i++) {
            double capacity = (tooSmall + enough) / 2;
            if (fill(weights, capacity).length <= tasks) {
                enough = capacity;
            } else {
                tooSmall = capacity;
            }
        }
        // The heaviest task is no lighter than the heaviest piece, but the others need not be filled up to it.
        return fill(weights, enough);
    }

    /** Fills each run up to {@code capacity}. A piece that is heavier than that has a run to itself. */
    private static int[] fill(double[] weights, double capacity) {
        IntStream.Builder ends = IntStream.builder();
        double load = 0;
        for (int piece = 0; piece < weights.length; piece++) {
            if (piece > 0 && load + weights[piece] > capacity) {
                ends.add(piece);
                load = 0;
            }
            load += weights[piece];
        }
        return weights.length == 0
                ? new int[0]
                : ends.add(weights.length).build().toArray();
    }

    /** When the last task ends, if each in turn takes the first free one of {@code slots}. */
    public static double makespan(double[] tasks, int slots) {
        PriorityQueue<Double> busyUntil = new PriorityQueue<>();
        double last = 0;
        for (double task : tasks) {
            double end = (busyUntil.size() < slots ? 0 : busyUntil.remove()) + task;
            busyUntil.add(end);
            last = Math.max(last, end);
        }
        return last;
    }
}
