package dev.bedroll.spark.vector;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** Finds one parent's array or map in a batch, as a range of the vectors that hold all the elements. */
public final class CollectionReader {
    private final int column;
    private final int[] fields;
    private final boolean isMap;

    private @Nullable ColumnVector elementsOrKeys;
    private @Nullable ColumnVector values;
    private boolean isNull;
    private int offset;
    private int length;

    /** {@code path} is a bound column under any number of struct field accesses. */
    public CollectionReader(Expression path) {
        Deque<Integer> ordinals = new ArrayDeque<>();
        Expression step = path;
        while (step instanceof GetStructField get) {
            ordinals.push(get.ordinal());
            step = get.child();
        }
        this.column = ((BoundReference) step).ordinal();
        this.fields = ordinals.stream().mapToInt(Integer::intValue).toArray();
        this.isMap = path.dataType() instanceof MapType;
    }

    /**
     * Moves to the collection in {@code row}.
     *
     * @param mayMove whether the elements may be in other vectors than those read before
     * @return false if they are, but may not be
     */
    public boolean read(ColumnarBatch batch, int row, boolean mayMove) {
        if (mayMove) {
            elementsOrKeys = null;
            values = null;
        }
        ColumnVector vector = batch.column(column);
        int position = row;
        if (vector instanceof SelectionVector view) {
            vector = view.source();
            position = view.position(row);
        }
        isNull = position < 0 || vector.isNullAt(position);
        for (int i = 0; i < fields.length && !isNull; i++) {
            vector = vector.getChild(fields[i]);
            isNull = vector.isNullAt(position);
        }
        length = 0;
        if (isNull) {
            return true;
        }
        if (vector instanceof RangeVector ranges) {
            offset = ranges.offset(position);
            length = ranges.length(position);
            return moveTo(vector.getChild(0), isMap ? vector.getChild(1) : null);
        }
        if (vector instanceof WritableColumnVector plain) {
            offset = plain.getArrayOffset(position);
            length = plain.getArrayLength(position);
            return moveTo(plain.getChild(0), isMap ? plain.getChild(1) : null);
        }
        ColumnarMap map = isMap ? vector.getMap(position) : null;
        ColumnarArray array = map == null ? vector.getArray(position) : map.keyArray();
        offset = ColumnarArrays.offset(array);
        length = array.numElements();
        return moveTo(ColumnarArrays.vector(array), map == null ? null : ColumnarArrays.vector(map.valueArray()));
    }

    private boolean moveTo(ColumnVector vector, @Nullable ColumnVector mapValues) {
        if (elementsOrKeys == null) {
            elementsOrKeys = vector;
            values = mapValues;
        }
        return vector == elementsOrKeys && mapValues == values;
    }

    /** The vector of the elements, keys or values, or null if every collection since the last move was null. */
    @Nullable
    public ColumnVector vector(boolean ofMapValues) {
        return ofMapValues ? values : elementsOrKeys;
    }

    public boolean isNull() {
        return isNull;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }
}
