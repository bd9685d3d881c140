package dev.bedroll.spark.range.exchange;

import com.google.common.collect.Iterables;
import dev.bedroll.core.interval.Nearness;
import dev.bedroll.spark.range.block.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/**
 * The points of one key that one task has dealt, and that may be the nearest for a probe in another range: the last
 * few before each cut, the first few after it, and a few of the nulls.
 */
final class Outposts {
    private final Nearness nearness;
    private final List<Outermost> lasts;
    private final List<Outermost> firsts;
    private final Outermost nulls = new Outermost(true);

    Outposts(Nearness nearness, int ranges) {
        this.nearness = nearness;
        this.lasts = Stream.generate(() -> new Outermost(true)).limit(ranges).toList();
        this.firsts = Stream.generate(() -> new Outermost(false)).limit(ranges).toList();
    }

    void offer(byte[] block, int record, int range) {
        if (nearness.pivot() == Nearness.Pivot.INSIDE && Block.start(block, record) == Nearness.NULL) {
            nulls.offer(block, record);
            return;
        }
        if (nearness.pivot() != Nearness.Pivot.START) {
            lasts.get(range).offer(block, record);
        }
        if (nearness.pivot() != Nearness.Pivot.END) {
            firsts.get(range).offer(block, record);
        }
    }

    /** Gives each record, as an array of its own, with each other range that needs it. */
    void forEachCopy(ObjIntConsumer<byte[]> copy) {
        int ranges = lasts.size();
        Outermost before = new Outermost(true);
        Outermost after = new Outermost(false);
        for (int step = 1; step < ranges; step++) {
            lasts.get(step - 1).records().forEach(record -> before.offer(record, 0));
            firsts.get(ranges - step).records().forEach(record -> after.offer(record, 0));
            for (byte[] record : before.records()) {
                copy.accept(record, step);
            }
            for (byte[] record : Iterables.concat(after.records(), nulls.records())) {
                copy.accept(record, ranges - step - 1);
            }
        }
    }

    /** As many of the greatest or least points as are wanted. */
    private final class Outermost {
        private final boolean greatest;

        /** From the innermost on. */
        private final TreeMap<Long, List<byte[]>> byRank = new TreeMap<>();

        private int size;
        private long innermost = Long.MIN_VALUE;

        Outermost(boolean greatest) {
            this.greatest = greatest;
        }

        void offer(byte[] block, int record) {
            long point = Block.start(block, record);
            long rank = greatest ? point : ~point;
            if (size >= nearness.count() && rank < innermost) {
                return;
            }
            byRank.computeIfAbsent(rank, unseen -> new ArrayList<>(1)).add(Block.alone(block, record));
            size++;
            while (size - byRank.firstEntry().getValue().size() >= nearness.count()) {
                size -= byRank.pollFirstEntry().getValue().size();
            }
            innermost = byRank.firstKey();
            if (size > nearness.count() && !nearness.wantsTiesAt(greatest ? innermost : ~innermost)) {
                // By their bytes, so that the same ties stay in whatever order they came.
                List<byte[]> ties = byRank.firstEntry().getValue();
                ties.sort(Arrays::compare);
                ties.subList(ties.size() - (size - nearness.count()), ties.size())
                        .clear();
                size = nearness.count();
            }
        }

        List<byte[]> records() {
            return byRank.values().stream().flatMap(List::stream).toList();
        }
    }
}
