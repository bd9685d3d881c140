package dev.bedroll.spark.range.exchange;
import static dev.bedroll.spark.catalyst.Scala.seqOf;
import com.google.common.collect.PeekingIterator;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import dev.bedroll.spark.range.block.Block;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import com.google.common.collect.AbstractIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import java.util.function.BiFunction;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import dev.bedroll.spark.range.block.BlockWriter;
import com.google.common.collect.Iterators;
import dev.bedroll.spark.range.block.BlockCodec;
import dev.bedroll.spark.plan.Expressions;
import scala.collection.immutable.Seq;
import java.util.Iterator;

/**
 * The rows that carry blocks through Spark's exchange: a cell, and either an encoded block or one <em>loose</em>
 * record with its key.
 *
 * <p>Spark takes a retried task to have given other data if its set of rows differs, and may then end the job. Which
 * records share a block depends on their order, so an input whose order may change travels as loose records.
 */
final class DealtRows {
    private static final int CELL = 0;
    private static final int KEY = 1;
    private static final int RECORDS = 2;

    private final UnsafeRowWriter row = new UnsafeRowWriter(3);
    private final boolean loose;

    DealtRows(boolean loose) {
        this.loose = loose;
    }

    static Seq<Attribute> columns() {
        return seqOf(
                Expressions.newAttribute("cell", DataTypes.IntegerType, false),
                Expressions.newAttribute("key", DataTypes.BinaryType, true),
                Expressions.newAttribute("records", DataTypes.BinaryType, false));
    }

    /** Each row is valid until the next. */
    Iterator<InternalRow> write(int cell, byte[] block) {
        if (!loose) {
            byte[] encoded = BlockCodec.encode(block);
            begin(cell);
            row.setNullAt(KEY);
            row.write(RECORDS, encoded);
            return Iterators.singletonIterator(row.getRow());
        }
        List<UnsafeRow> keys = Block.keys(block);
        return new AbstractIterator<>() {
            private int record = Block.FIRST_RECORD;

            @Override
            protected InternalRow computeNext() {
                if (record == Block.recordsEnd(block)) {
                    return endOfData();
                }
                int key = Block.key(block, record);
                begin(cell);
                row.write(KEY, key == Block.NO_KEY ? new byte[0] : keys.get(key).getBytes());
                row.write(RECORDS, Block.alone(block, record));
                record = Block.next(block, record);
                return row.getRow();
            }
        };
    }

    private void begin(int cell) {
        row.reset();
        row.zeroOutNullBytes();
        row.write(CELL, cell);
    }

    /** The blocks in {@code rows}, each of one cell, as {@code finish} makes them of a block and its cell. */
    static Iterator<byte[]> read(Iterator<InternalRow> rows, BiFunction<byte[], Integer, byte[]> finish) {
        PeekingIterator<InternalRow> input = Iterators.peekingIterator(rows);
        BlockWriter writer = new BlockWriter();
        return new AbstractIterator<>() {
            @Override
            protected byte[] computeNext() {
                if (!input.hasNext()) {
                    return endOfData();
                }
                int cell = input.peek().getInt(CELL);
                if (input.peek().isNullAt(KEY)) {
                    return finish.apply(BlockCodec.decode(input.next().getBinary(RECORDS)), cell);
                }
                while (!writer.isFull() && input.hasNext() && isLooseIn(input.peek(), cell)) {
                    InternalRow row = input.next();
                    byte[] record = row.getBinary(RECORDS);
                    boolean hasKey = Block.key(record, 0) != Block.NO_KEY;
                    writer.move(record, 0, hasKey ? writer.numberOf(Block.asRow(row.getBinary(KEY))) : Block.NO_KEY, 0);
                }
                return finish.apply(writer.finish(), cell);
            }
        };
    }

    private static boolean isLooseIn(InternalRow row, int cell) {
        return !row.isNullAt(KEY) && row.getInt(CELL) == cell;
    }
}
