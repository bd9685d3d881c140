package dev.bedroll.core.interval;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spreads intervals over partitions by key and coordinate. The cuts make ranges, and each key deals its ranges to
 * different partitions, so one hot key can fill them all.
 *
 * <p>An interval goes to the range of its start, its home, and to each later one that it reaches. Two that overlap
 * therefore meet in the home of the later start, and only there is one of them at home.
 */
public final class RangeCuts implements Serializable {
    /** Fewer ranges are used if more would copy over this share of the intervals. */
    private static final double MAX_COPIED_SHARE = 0.1;

    private final long[] cuts;
    private final int partitions;

    /** The hashes of the keys that the cuts apply to, in order; null for all. */
    private final int @Nullable [] keys;

    /** {@code cuts} are the first coordinates of all ranges but the first: ascending, and fewer than the partitions. */
    public RangeCuts(long[] cuts, int partitions) {
        this(cuts, partitions, null);
    }

    private RangeCuts(long[] cuts, int partitions, int @Nullable [] keys) {
        this.cuts = cuts.clone();
        this.partitions = partitions;
        this.keys = keys;
    }

    /** The same cuts, but all other keys have just one range. */
    public RangeCuts onlyFor(int[] keyHashes) {
        return new RangeCuts(cuts, partitions, Arrays.stream(keyHashes).sorted().toArray());
    }

    public boolean applyTo(int keyHash) {
        return cuts.length > 0 && (keys == null || Arrays.binarySearch(keys, keyHash) >= 0);
    }

    /**
     * Cuts at quantiles of {@code starts}, as often as {@code sample} can bear or its hottest key needs.
     *
     * @param hottestKeyShare the part of all intervals that has the commonest key
     */
    public static RangeCuts choose(long[] starts, Intervals sample, double hottestKeyShare, int partitions) {
        long[] sorted = Arrays.stream(starts).sorted().toArray();
        int needed = (int) Math.max(1, Math.ceil(Math.min(1, hottestKeyShare) * partitions));
        for (int ranges = partitions; ; ranges = Math.max(needed, ranges / 2)) {
            int count = ranges;
            RangeCuts cuts = new RangeCuts(
                    IntStream.range(1, sorted.length == 0 ? 1 : count)
                            .mapToLong(cut -> sorted[(int) ((long) cut * sorted.length / count)])
                            .distinct()
                            .toArray(),
                    partitions);
            if (ranges == needed || cuts.copies(sample) <= MAX_COPIED_SHARE * sample.size()) {
                return cuts;
            }
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RangeCuts that
                && partitions == that.partitions
                && Arrays.equals(cuts, that.cuts)
                && Arrays.equals(keys, that.keys);
    }

    @Override
    public int hashCode() {
        return 31 * partitions + Arrays.hashCode(cuts);
    }

    private long copies(Intervals sample) {
        long copies = 0;
        for (int i = 0; i < sample.size(); i++) {
            copies += Math.max(0, rangeOf(sample.end(i)) - rangeOf(sample.start(i)));
        }
        return copies;
    }

    public int ranges() {
        return cuts.length + 1;
    }

    public int partitions() {
        return partitions;
    }

    public int rangeOf(long coordinate) {
        int range = 0;
        for (int rest = cuts.length; rest > 0; rest >>>= 1) {
            int middle = range + (rest >>> 1);
            range += cuts[middle] <= coordinate ? rest - (rest >>> 1) : 0;
        }
        return range;
    }

    /** The last range of an interval whose home is {@code first}. */
    public int lastRange(int first, long end) {
        return first == cuts.length || end < cuts[first] ? first : rangeOf(end);
    }

    public int partitionOf(int keyHash, int range) {
        return ((keyHash & (Integer.MAX_VALUE >>> 1)) + range) % partitions;
    }
}
