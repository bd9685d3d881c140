package dev.bedroll.spark.unnest;

import dev.bedroll.spark.catalyst.ColumnarArrays;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** Finds one parent's array or map in a batch, as a range of the vectors that hold all the elements. */
final class CollectionReader {
    private final int column;
    private final int[] fields;
    private final boolean isMap;

    private @Nullable ColumnVector elementsOrKeys;
    private @Nullable ColumnVector values;
    private boolean isNull;
    private int offset;
    private int length;

    /** {@code path} is a bound column under any number of struct field accesses. */
    CollectionReader(Expression path) {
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
    boolean read(ColumnarBatch batch, int row, boolean mayMove) {
        if (mayMove) {
            elementsOrKeys = null;
            values = null;
        }
        ColumnVector vector = batch.column(column);
        isNull = vector.isNullAt(row);
        for (int i = 0; i < fields.length && !isNull; i++) {
            vector = vector.getChild(fields[i]);
            isNull = vector.isNullAt(row);
        }
        length = 0;
        if (isNull) {
            return true;
        }
        if (isMap) {
            ColumnarMap map = vector.getMap(row);
            return moveTo(map.keyArray(), ColumnarArrays.vector(map.valueArray()));
        }
        return moveTo(vector.getArray(row), null);
    }

    private boolean moveTo(ColumnarArray array, @Nullable ColumnVector mapValues) {
        ColumnVector vector = ColumnarArrays.vector(array);
        if (elementsOrKeys == null) {
            elementsOrKeys = vector;
            values = mapValues;
        }
        offset = ColumnarArrays.offset(array);
        length = array.numElements();
        return vector == elementsOrKeys && mapValues == values;
    }

    /** The vector of the elements, keys or values, or null if every collection since the last move was null. */
    @Nullable
    ColumnVector vector(Expansion.Part part) {
        return part == Expansion.Part.VALUE ? values : elementsOrKeys;
    }

    boolean isNull() {
        return isNull;
    }

    int offset() {
        return offset;
    }

    int length() {
        return length;
    }
}
