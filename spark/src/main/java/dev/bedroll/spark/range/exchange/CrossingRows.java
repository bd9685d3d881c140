package dev.bedroll.spark.range.exchange;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.bedroll.spark.catalyst.Errors;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.block.BlockWriter;
import dev.bedroll.spark.range.match.Inputs;
import dev.bedroll.spark.range.match.Interest;
import dev.bedroll.spark.range.match.MatchSpec;
import dev.bedroll.spark.range.match.Matcher;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which of the rows that cross a range cut have a match, since each range sees only some of their partners.
 *
 * <p>Each range reports on its copies, and a small shuffle adds the reports up. Rows with the same bytes have the same
 * matches, so they need no ids, which a retried task could not repeat. Equal rows are counted by their home copies.
 */
final class CrossingRows {
    private CrossingRows() {}

    /** What some ranges know of a row: how many home copies they have, and whether it matched or else failed. */
    private record Report(
            long rows, boolean matched, @Nullable Exception failure) {
        /** Bytes, as any serializer of Spark's takes those. */
        byte[] encode() {
            byte[] error = failure == null || matched ? new byte[0] : SerializationUtils.serialize(failure);
            return ByteBuffer.allocate(Long.BYTES + error.length)
                    .putLong(2 * rows + (matched ? 1 : 0))
                    .put(error)
                    .array();
        }

        static Report decode(byte[] bytes) {
            long word = ByteBuffer.wrap(bytes).getLong();
            return new Report(
                    word / 2,
                    word % 2 == 1,
                    bytes.length == Long.BYTES
                            ? null
                            : SerializationUtils.deserialize(Arrays.copyOfRange(bytes, Long.BYTES, bytes.length)));
        }

        Report plus(Report other) {
            return new Report(rows + other.rows, matched || other.matched, failure == null ? other.failure : failure);
        }
    }

    /**
     * The shuffled side {@code rows}, and then its crossing rows once each, without a key and marked if they have a
     * match.
     */
    static JavaRDD<byte[]> withSettled(JavaRDD<byte[]> rows, JavaRDD<byte[]> others, MatchSpec spec) {
        JavaRDD<byte[]> settled = rows.map(CrossingRows::onlyCrossing)
                .filter(block -> Block.recordsEnd(block) > Block.FIRST_RECORD)
                .zipPartitions(
                        others,
                        (crossing, partners) -> crossing.hasNext()
                                ? new Reports(new Matcher(spec, Interest.EXISTENCE, new Inputs(crossing, partners)))
                                : Collections.<Map.Entry<UnsafeRow, Report>>emptyIterator())
                .mapToPair(
                        report -> Scala.pair(report.getKey(), report.getValue().encode()))
                .reduceByKey((a, b) -> Report.decode(a).plus(Report.decode(b)).encode(), rows.getNumPartitions())
                .map(total -> Map.entry(total._1(), Report.decode(total._2())))
                .mapPartitions(Settled::new);
        return rows.zipPartitions(settled, (first, second) -> Iterators.concat(first, second));
    }

    private static byte[] onlyCrossing(byte[] block) {
        List<UnsafeRow> keys = Block.keys(block);
        BlockWriter writer = new BlockWriter();
        for (int record = Block.FIRST_RECORD; record < Block.recordsEnd(block); record = Block.next(block, record)) {
            int flags = Block.flags(block, record);
            if ((flags & Block.CROSSES) != 0) {
                writer.copy(block, record, keys.get(Block.key(block, record)), flags & Block.AWAY);
            }
        }
        return writer.finish();
    }

    /** Each row, as a block of its own, with what one range knows of it. */
    private static final class Reports extends AbstractIterator<Map.Entry<UnsafeRow, Report>> {
        private final Matcher matcher;
        private final BlockWriter writer = new BlockWriter();
        private byte[] block = {};
        private List<UnsafeRow> keys = List.of();

        Reports(Matcher matcher) {
            this.matcher = matcher;
        }

        @Override
        protected Map.Entry<UnsafeRow, Report> computeNext() {
            for (Matcher.Event event = matcher.next(); event != Matcher.Event.PROBE_SETTLED; event = matcher.next()) {
                if (event == Matcher.Event.END) {
                    return endOfData();
                }
            }
            if (block != matcher.probeBlock()) {
                block = matcher.probeBlock();
                keys = Block.keys(block);
                // Without its cell, a row is the same in every range.
                keys.forEach(Block::dropSuffix);
            }
            int record = matcher.probeRecord();
            writer.copy(block, record, keys.get(Block.key(block, record)), 0);
            boolean atHome = (Block.flags(block, record) & Block.AWAY) == 0;
            return Map.entry(
                    Block.asRow(writer.finish()), new Report(atHome ? 1 : 0, matcher.matched(), matcher.failure()));
        }
    }

    private static final class Settled extends AbstractIterator<byte[]> {
        private final Iterator<Map.Entry<UnsafeRow, Report>> totals;
        private final BlockWriter writer = new BlockWriter();
        private byte[] row = {};
        private long copiesLeft;
        private int flags;

        Settled(Iterator<Map.Entry<UnsafeRow, Report>> totals) {
            this.totals = totals;
        }

        @Override
        protected byte[] computeNext() {
            while (!writer.isFull() && (copiesLeft > 0 || totals.hasNext())) {
                if (copiesLeft == 0) {
                    Map.Entry<UnsafeRow, Report> total = totals.next();
                    Report report = total.getValue();
                    if (report.failure() != null) {
                        throw Errors.rethrow(report.failure());
                    }
                    row = total.getKey().getBytes();
                    copiesLeft = report.rows();
                    flags = report.matched() ? Block.MATCHED : 0;
                }
                writer.copy(row, Block.FIRST_RECORD, null, flags);
                copiesLeft--;
            }
            return writer.isEmpty() ? endOfData() : writer.finish();
        }
    }
}
