package dev.bedroll.spark.range.exchange;
import com.google.common.collect.Iterators;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.bedroll.core.interval.Nearness;
import dev.bedroll.core.interval.RangeCuts;
import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.block.BlockCodec;
import dev.bedroll.spark.range.block.BlockWriter;
import dev.bedroll.spark.range.block.KeyTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/** One task of a {@link DealExec}. It deals a row by its values alone, so a retry repeats it. */
final class Dealer {
    /** That of Spark's hash partitioning. */
    private static final int SEED = 42;

    /** With more, a block has too few rows of a key in each range to gain by remembering it. */
    private static final int REMEMBERED_RANGES = 32;

    private final Dealing dealing;
    private final RangeCuts cuts;
    private final SQLMetric copies;
    private final int[] cells;
    private final @Nullable BlockWriter[] writers;
    private final Deque<Integer> inUse = new ArrayDeque<>();
    private final Map<UnsafeRow, Outposts> outposts = new HashMap<>();

    /** Where the rows that can match nothing go. */
    private final int anywhere;

    Dealer(Dealing dealing, RangeCuts cuts, SQLMetric copies) {
        this.dealing = dealing;
        this.cuts = cuts;
        this.copies = copies;
        this.cells = cells(cuts.partitions());
        this.writers = new BlockWriter[cuts.partitions()];
        this.anywhere = TaskContext.getPartitionId() % cuts.partitions();
    }

    /** For each partition, a number that Spark hashes to it. */
    private static int[] cells(int partitions) {
        int[] cells = new int[partitions];
        for (int cell = 1, missing = partitions; missing > 0; cell++) {
            int partition = Math.floorMod(Murmur3_x86_32.hashInt(cell, SEED), partitions);
            if (cells[partition] == 0) {
                cells[partition] = cell;
                missing--;
            }
        }
        return cells;
    }

    Iterator<InternalRow> deal(Iterator<byte[]> blocks, DealtRows rows) {
        return Iterators.concat(new AbstractIterator<Iterator<InternalRow>>() {
            @Override
            protected Iterator<InternalRow> computeNext() {
                while (inUse.isEmpty() && blocks.hasNext()) {
                    deal(blocks.next());
                }
                if (inUse.isEmpty()) {
                    outposts.forEach(Dealer.this::sendOut);
                    outposts.clear();
                }
                if (inUse.isEmpty()) {
                    return endOfData();
                }
                int partition = inUse.remove();
                return rows.write(cells[partition], requireNonNull(writers[partition]).finish());
            }
        });
    }

    private void deal(byte[] block) {
        List<UnsafeRow> keys = Block.keys(block);
        int[] hashes = Block.mapKeys(block, KeyTable::hash);
        boolean[] isCut = new boolean[hashes.length];
        @Nullable Outposts[] posts = new Outposts[hashes.length];
        for (int key = 0; key < hashes.length; key++) {
            isCut[key] = cuts.applyTo(hashes[key]);
            if (isCut[key] && dealing.pivots() != null && !dealing.isProbe()) {
                Nearness nearness = dealing.pivots().nearness();
                posts[key] = outposts.computeIfAbsent(keys.get(key), unseen -> new Outposts(nearness, cuts.ranges()));
            }
        }
        // For each key, its number plus 1 in the block of each range, as far as those are known.
        int ranges = cuts.ranges();
        int[] numbers = new int[hashes.length * Math.min(ranges, REMEMBERED_RANGES)];
        for (int record = Block.FIRST_RECORD; record < Block.recordsEnd(block); record = Block.next(block, record)) {
            int key = Block.key(block, record);
            if (key == Block.NO_KEY) {
                writer(anywhere).move(block, record, key, 0);
                continue;
            }
            int home = isCut[key] ? cuts.rangeOf(dealing.home(block, record)) : 0;
            int last = dealing.pivots() == null ? cuts.lastRange(home, Block.end(block, record)) : home;
            for (int range = home; range <= last; range++) {
                BlockWriter writer = writer(cuts.partitionOf(hashes[key], range));
                int known = range * hashes.length + key;
                int number = range < REMEMBERED_RANGES ? numbers[known] - 1 : -1;
                if (number < 0) {
                    number = writer.numberOf(keys.get(key));
                    if (range < REMEMBERED_RANGES) {
                        numbers[known] = number + 1;
                    }
                }
                writer.move(block, record, number, (last > home ? Block.CROSSES : 0) | (range > home ? Block.AWAY : 0));
            }
            if (last > home) {
                copies.add(last - home);
            }
            Outposts post = posts[key];
            if (post != null) {
                post.offer(block, record, home);
            }
        }
    }

    private void sendOut(UnsafeRow key, Outposts posts) {
        posts.forEachCopy((record, range) -> {
            writer(cuts.partitionOf(KeyTable.hash(key), range)).copy(record, 0, key, Block.AWAY);
            copies.add(1);
        });
    }

    private BlockWriter writer(int partition) {
        BlockWriter writer = writers[partition];
        if (writer == null) {
            writer = new BlockWriter();
            writers[partition] = writer;
        }
        if (writer.isEmpty()) {
            inUse.add(partition);
        }
        return writer;
    }
}
