package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.classTag;
import static java.util.Objects.requireNonNull;

import dev.bedroll.core.interval.RangeCuts;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Shuffles blocks so that the intervals that can overlap meet. A task deals a row by its values alone, so a retry
 * repeats it.
 */
final class RangeShuffle {
    private RangeShuffle() {}

    static JavaRDD<byte[]> of(JavaRDD<byte[]> blocks, RangeCuts cuts, SQLMetric copies) {
        JavaPairRDD<Integer, UnsafeRow> dealt = blocks.mapPartitionsToPair(input -> {
            Dealer dealer = new Dealer(cuts, copies);
            return CollectionConverters.asJava(CollectionConverters.asScala(input)
                    .flatMap(block -> CollectionConverters.asScala(dealer.deal(block))));
        });
        return new ShuffledRDD<Integer, UnsafeRow, UnsafeRow>(
                        dealt.rdd(),
                        new HashPartitioner(cuts.partitions()),
                        classTag(Integer.class),
                        classTag(UnsafeRow.class),
                        classTag(UnsafeRow.class))
                .setSerializer(new UnsafeRowSerializer(0, null))
                .toJavaRDD()
                .map(received -> BlockCodec.decode(received._2().getBytes()));
    }

    private static final class Dealer {
        private final RangeCuts cuts;
        private final SQLMetric copies;
        private final @Nullable BlockWriter[] writers;
        private final List<Integer> inUse = new ArrayList<>();

        /** Where the rows that can match nothing go. */
        private final int anywhere;

        Dealer(RangeCuts cuts, SQLMetric copies) {
            this.cuts = cuts;
            this.copies = copies;
            this.writers = new BlockWriter[cuts.partitions()];
            this.anywhere = TaskContext.getPartitionId() % cuts.partitions();
        }

        /** Splits a block into one for each partition that gets any of its rows. */
        List<Tuple2<Integer, UnsafeRow>> deal(byte[] block) {
            List<Tuple2<Integer, UnsafeRow>> dealt = new ArrayList<>();
            List<UnsafeRow> keys = Block.keys(block);
            int[] hashes = Block.mapKeys(block, KeyTable::hash);
            for (int record = Block.FIRST_RECORD;
                    record < Block.recordsEnd(block);
                    record = Block.next(block, record)) {
                int key = Block.key(block, record);
                if (key == Block.NO_KEY) {
                    writer(anywhere).copy(block, record, null, 0);
                    continue;
                }
                int home = cuts.rangeOf(Block.start(block, record));
                int last = cuts.lastRange(home, Block.end(block, record));
                for (int range = home; range <= last; range++) {
                    int flags = (last > home ? Block.CROSSES : 0) | (range > home ? Block.AWAY : 0);
                    writer(cuts.partitionOf(hashes[key], range)).copy(block, record, keys.get(key), flags);
                }
                if (last > home) {
                    copies.add(last - home);
                }
            }
            for (int partition : inUse) {
                dealt.add(new Tuple2<>(
                        partition,
                        Block.asRow(BlockCodec.encode(
                                requireNonNull(writers[partition]).finish()))));
            }
            inUse.clear();
            return dealt;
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
}
