package dev.bedroll.core.interval;

import java.util.Random;

/** Draws awkward intervals: equal, empty, inverted, giant, clustered, and at the ends of the 64-bit range. */
final class RandomIntervals {
    private RandomIntervals() {}

    /** Each one's payload is its place in the list as drawn. */
    static Intervals draw(Random random, int count, long span, int groups) {
        Intervals intervals = new Intervals();
        boolean awkward = random.nextBoolean();
        for (int i = 0; i < count; i++) {
            long start = random.nextLong(span) - span / 2;
            long end = start + random.nextLong(span / 20 + 2);
            switch (awkward ? random.nextInt(20) : -1) {
                case 0 -> end = start - random.nextLong(span / 20 + 2);
                case 1 -> end = Long.MAX_VALUE - random.nextInt(2);
                case 2 -> start = Long.MIN_VALUE + random.nextInt(2);
                case 3 -> start = Long.MAX_VALUE - random.nextInt(2);
                case 4 -> end = Long.MIN_VALUE + random.nextInt(2);
                case 5, 6 -> start = random.nextInt(3);
                default -> {}
            }
            intervals.add(random.nextInt(groups), start, end, i);
        }
        return intervals;
    }

    static long span(Random random) {
        return 1L << random.nextInt(62);
    }
}
