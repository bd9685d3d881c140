package dev.bedroll.spark.interval;

import dev.bedroll.spark.catalyst.Errors;
import java.io.Serializable;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Packs rows into blocks, where there is no generated code to do it. Its expressions are bound.
 *
 * @param keepsAll whether rows that can match nothing are packed too
 */
record Packer(Seq<Expression> keys, Expression start, Expression end, Seq<Expression> payload, boolean keepsAll)
        implements Serializable {
    Iterator<byte[]> pack(Iterator<InternalRow> rows) {
        UnsafeProjection toKey = UnsafeProjection.create(keys);
        UnsafeProjection toPayload = UnsafeProjection.create(payload);
        Expression first = start.freshCopyIfContainsStatefulExpression();
        Expression last = end.freshCopyIfContainsStatefulExpression();
        BlockWriter writer = new BlockWriter();
        return new Iterator<>() {
            private @Nullable Exception failure;

            /** The rows before a failure go out first, as they may be enough for a LIMIT. */
            @Override
            public boolean hasNext() {
                try {
                    fill();
                } catch (Exception caught) {
                    failure = caught;
                }
                if (failure != null && writer.isEmpty()) {
                    throw Errors.rethrow(failure);
                }
                return !writer.isEmpty();
            }

            private void fill() {
                while (failure == null && !writer.isFull() && rows.hasNext()) {
                    InternalRow row = rows.next();
                    UnsafeRow key = toKey.apply(row);
                    if (!key.anyNull() && first.eval(row) instanceof Long from && last.eval(row) instanceof Long to) {
                        writer.add(key, from, to, toPayload.apply(row));
                    } else if (keepsAll) {
                        writer.addUnmatchable(toPayload.apply(row));
                    }
                }
            }

            @Override
            public byte[] next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return writer.finish();
            }
        };
    }
}
