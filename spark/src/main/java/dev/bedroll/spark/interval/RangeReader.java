package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Computes the key and the closed interval of each row of one side. */
final class RangeReader {
    private final UnsafeProjection keys;
    private final UnsafeProjection bounds;
    private final boolean open;

    private UnsafeRow key = new UnsafeRow(0);
    private long start;
    private long end;

    /** {@code range} must be bound. */
    RangeReader(Range range) {
        this.keys = UnsafeProjection.create(seq(range.keys()));
        this.bounds = UnsafeProjection.create(seqOf(new Coordinate(range.start()), new Coordinate(range.end())));
        this.open = range.open();
    }

    /** Returns false if {@code row} can match nothing. */
    boolean read(InternalRow row) {
        key = keys.apply(row);
        if (key.anyNull()) {
            return false;
        }
        UnsafeRow values;
        try {
            values = bounds.apply(row);
        } catch (Exception failure) {
            // Spark fails only if it tests the row. So let it meet every row of its key, and the residual decide.
            start = Long.MIN_VALUE;
            end = Long.MAX_VALUE;
            return true;
        }
        start = values.getLong(0);
        end = values.getLong(1);
        if (values.anyNull() || (open && end == Long.MIN_VALUE)) {
            return false;
        }
        end -= open ? 1 : 0;
        return true;
    }

    /** Valid until the next row is read. */
    UnsafeRow key() {
        return key;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }
}
