package dev.bedroll.spark.interval;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.Tuple2;

/**
 * Finds out which of the rows that cross a range cut have a match, since each range sees only some of their partners.
 *
 * <p>Each range reports on its copies, and a small shuffle adds the reports up. Rows with the same bytes have the same
 * matches, so they need no ids, which a retried task could not repeat. Equal rows are counted by their home copies.
 */
final class CrossingRows {
    /** A report is a count of home copies, times this, plus 1 if some copy matched. */
    private static final long ONE_ROW = 2;

    private CrossingRows() {}

    /**
     * The crossing rows of the shuffled side {@code rows}, once each, without a key and marked if they have a match.
     *
     * @param existence the join of {@code rows} with {@code others}
     */
    static JavaRDD<byte[]> settle(JavaRDD<byte[]> rows, JavaRDD<byte[]> others, JoinTask existence) {
        JavaRDD<Tuple2<UnsafeRow, Long>> reports = rows.map(CrossingRows::onlyCrossing)
                .filter(block -> Block.recordsEnd(block) > Block.FIRST_RECORD)
                .zipPartitions(
                        others,
                        (crossing, partners) -> crossing.hasNext()
                                ? new Reports(new Joiner(existence, new Passes(existence, crossing, partners)))
                                : Collections.emptyIterator());
        return JavaPairRDD.fromJavaRDD(reports)
                .reduceByKey((a, b) -> (a & -ONE_ROW) + (b & -ONE_ROW) | ((a | b) & 1), rows.getNumPartitions())
                .mapPartitions(Settled::new);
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
    private static final class Reports implements Iterator<Tuple2<UnsafeRow, Long>> {
        private final Joiner joiner;
        private final BlockWriter writer = new BlockWriter();
        private byte[] block = {};
        private List<UnsafeRow> keys = List.of();
        private boolean advanced;

        Reports(Joiner joiner) {
            this.joiner = joiner;
        }

        @Override
        public boolean hasNext() {
            advanced = advanced || joiner.advance();
            return advanced;
        }

        @Override
        public Tuple2<UnsafeRow, Long> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            advanced = false;
            if (block != joiner.probeBlock()) {
                block = joiner.probeBlock();
                keys = Block.keys(block);
            }
            int record = joiner.probeRecord();
            writer.copy(block, record, keys.get(Block.key(block, record)), 0);
            boolean atHome = (Block.flags(block, record) & Block.AWAY) == 0;
            return new Tuple2<>(Block.asRow(writer.finish()), (atHome ? ONE_ROW : 0) + (joiner.matched() ? 1 : 0));
        }
    }

    private static final class Settled implements Iterator<byte[]> {
        private final Iterator<Tuple2<UnsafeRow, Long>> totals;
        private final BlockWriter writer = new BlockWriter();
        private byte[] row = {};
        private long report;

        Settled(Iterator<Tuple2<UnsafeRow, Long>> totals) {
            this.totals = totals;
        }

        @Override
        public boolean hasNext() {
            return report >= ONE_ROW || totals.hasNext();
        }

        @Override
        public byte[] next() {
            do {
                if (report < ONE_ROW) {
                    Tuple2<UnsafeRow, Long> total = totals.next();
                    row = total._1().getBytes();
                    report = total._2();
                }
                writer.copy(row, Block.FIRST_RECORD, null, (report & 1) == 0 ? 0 : Block.MATCHED);
                report -= ONE_ROW;
            } while (hasNext() && !writer.isFull());
            return writer.finish();
        }
    }
}
