package dev.bedroll.spark.range.exchange;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.block.BlockCodec;
import dev.bedroll.spark.range.block.BlockWriter;
import dev.bedroll.spark.range.block.Picks;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataTypes;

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
    private final BlockCodec codec = new BlockCodec();
    private final boolean loose;
    private byte[] lastBlock = {};
    private List<UnsafeRow> keys = List.of();

    DealtRows(boolean loose) {
        this.loose = loose;
    }

    static List<Attribute> columns() {
        return List.of(
                Expressions.newAttribute("cell", DataTypes.IntegerType, false),
                Expressions.newAttribute("key", DataTypes.BinaryType, true),
                Expressions.newAttribute("records", DataTypes.BinaryType, false));
    }

    /** Each row is valid until the next. A key counts as another in each cell, as it has another range there. */
    Iterator<InternalRow> write(int cell, byte[] block, Picks picks) {
        if (!loose) {
            byte[] encoded = codec.encode(block, picks, cell);
            begin(cell);
            row.setNullAt(KEY);
            row.write(RECORDS, encoded);
            return Iterators.singletonIterator(row.getRow());
        }
        if (block != lastBlock) {
            lastBlock = block;
            keys = Block.keys(block);
        }
        return Iterators.transform(IntStream.range(0, picks.size()).iterator(), pick -> {
            int key = Block.key(block, picks.record(pick));
            byte[] record = Block.alone(block, picks.record(pick));
            Block.addFlags(record, 0, picks.flags(pick));
            begin(cell);
            row.write(KEY, key == Block.NO_KEY ? new byte[0] : keys.get(key).getBytes());
            row.write(RECORDS, record);
            return row.getRow();
        });
    }

    private void begin(int cell) {
        row.reset();
        row.zeroOutNullBytes();
        row.write(CELL, cell);
    }

    /** The blocks in {@code rows}. Each key has its cell as a further word. */
    static Iterator<byte[]> read(Iterator<InternalRow> rows) {
        BlockCodec codec = new BlockCodec();
        BlockWriter writer = new BlockWriter();
        return new AbstractIterator<>() {
            @Override
            protected byte[] computeNext() {
                while (!writer.isFull() && rows.hasNext()) {
                    InternalRow row = rows.next();
                    byte[] records = row.getBinary(RECORDS);
                    if (row.isNullAt(KEY)) {
                        return codec.decode(records);
                    }
                    writer.copy(
                            records,
                            0,
                            Block.key(records, 0) == Block.NO_KEY ? null : keyOf(row),
                            Block.flags(records, 0));
                }
                return writer.isEmpty() ? endOfData() : writer.finish();
            }
        };
    }

    private static UnsafeRow keyOf(InternalRow loose) {
        byte[] key = loose.getBinary(KEY);
        return Block.asRow(ByteBuffer.allocate(key.length + Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .put(key)
                .putLong(loose.getInt(CELL))
                .array());
    }
}
