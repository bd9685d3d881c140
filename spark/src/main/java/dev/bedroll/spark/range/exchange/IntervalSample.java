package dev.bedroll.spark.range.exchange;

import dev.bedroll.core.interval.Fold;
import dev.bedroll.core.interval.Intervals;
import dev.bedroll.core.interval.OverlapTotals;
import dev.bedroll.core.interval.RangeCuts;
import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.block.KeyTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Some of the intervals of a join. It misses rare ones, so it may steer speed but never a result. */
public final class IntervalSample {
    /** Each costs every task some copies for every range. */
    private static final int MAX_HOT_KEYS = 64;

    /** A key is hot if it would take this part of a task's share. */
    private static final double HOT = 0.125;

    /** Reads a coordinate of a record. */
    interface Bound {
        long of(byte[] block, int record);
    }

    /** Each one's payload is the hash of its key. */
    private final Intervals intervals = new Intervals();

    public IntervalSample(List<byte[]> blocks) {
        this(blocks, Block::start, Block::end);
    }

    IntervalSample(List<byte[]> blocks, Bound start, Bound end) {
        for (byte[] block : blocks) {
            int[] hashes = Block.mapKeys(block, KeyTable::hash);
            for (int record = Block.FIRST_RECORD;
                    record < Block.recordsEnd(block);
                    record = Block.next(block, record)) {
                int key = Block.key(block, record);
                if (key != Block.NO_KEY) {
                    intervals.add(
                            0, start.of(block, record), end.of(block, record), Integer.toUnsignedLong(hashes[key]));
                }
            }
        }
    }

    public long[] starts() {
        return IntStream.range(0, intervals.size()).mapToLong(intervals::start).toArray();
    }

    RangeCuts cuts(int partitions) {
        return cuts(starts(), partitions);
    }

    /** Cuts at the quantiles of {@code starts}, which may be better spread than the sample's own. */
    public RangeCuts cuts(long[] starts, int partitions) {
        long hottest = keyCounts().values().stream().max(Long::compare).orElse(0L);
        return RangeCuts.choose(starts, intervals, (double) hottest / Math.max(1, intervals.size()), partitions);
    }

    RangeCuts cutsOfHotKeys(int partitions) {
        return cutsOfHotKeys(starts(), partitions);
    }

    /** As {@link #cuts}, but only for the keys that have many rows. */
    public RangeCuts cutsOfHotKeys(long[] starts, int partitions) {
        return cuts(starts, partitions)
                .onlyFor(keyCounts().entrySet().stream()
                        .filter(key -> key.getValue() >= HOT * intervals.size() / partitions)
                        .sorted(Map.Entry.<Long, Long>comparingByValue().reversed())
                        .limit(MAX_HOT_KEYS)
                        .mapToInt(key -> key.getKey().intValue())
                        .toArray());
    }

    /** The part of all pairs of this sample and {@code other} that overlap, whatever their keys. */
    public double overlapShare(IntervalSample other) {
        long[] ones = new long[other.intervals.size()];
        Arrays.fill(ones, 1);
        long[] matches = new long[intervals.size()];
        new OverlapTotals(numbered(), other.numbered()).fold(new Fold(ones, null, 0), matches);
        return (double) Arrays.stream(matches).sum() / Math.max(1, (double) matches.length * ones.length);
    }

    /** The part of all such pairs that have equal keys. */
    public double keyShare(IntervalSample other) {
        Map<Long, Long> others = other.keyCounts();
        return keyCounts().entrySet().stream()
                        .mapToDouble(key -> (double) key.getValue() * (double) others.getOrDefault(key.getKey(), 0L))
                        .sum()
                / Math.max(1, (double) intervals.size() * other.intervals.size());
    }

    private Intervals numbered() {
        Intervals numbered = new Intervals();
        for (int i = 0; i < intervals.size(); i++) {
            numbered.add(0, intervals.start(i), intervals.end(i), i);
        }
        return numbered;
    }

    /** How many rows of a side of {@code rows} share a key with the average one. Infinite if there is no telling. */
    public double rowsPerKey(double rows) {
        int size = intervals.size();
        Map<Long, Long> counts = keyCounts();
        if (counts.size() <= 1) {
            return Double.POSITIVE_INFINITY;
        }
        double sharing = counts.values().stream()
                        .mapToDouble(count -> (double) count * (double) (count - 1))
                        .sum()
                / size;
        long runs = IntStream.range(0, size)
                .filter(i -> i == 0 || intervals.payload(i) != intervals.payload(i - 1))
                .count();
        // Where a key's rows lie together, the sample holds them all.
        boolean together = runs == counts.size() && runs < size;
        return 1 + (together ? sharing : sharing * Math.max(1, rows / size));
    }

    private Map<Long, Long> keyCounts() {
        Map<Long, Long> counts = new HashMap<>();
        for (int i = 0; i < intervals.size(); i++) {
            counts.merge(intervals.payload(i), 1L, Long::sum);
        }
        return counts;
    }
}
