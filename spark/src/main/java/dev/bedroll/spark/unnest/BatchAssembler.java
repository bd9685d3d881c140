package dev.bedroll.spark.unnest;

import dev.bedroll.core.unnest.Unroller;
import dev.bedroll.spark.unnest.Expansion.Column;
import dev.bedroll.spark.unnest.Expansion.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Wraps an input batch and the positions that an {@link Unroller} found into an output batch. */
final class BatchAssembler {
    /** Values at positions. With no vector, every value is null. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and the array is shared on purpose.
    private record Selection(@Nullable ColumnVector vector, int[] positions) {}

    private final BatchUnnester unnester;
    private final CollectionReader[] collections;
    private final Unroller unroller;
    private final OnHeapColumnVector[] counters;
    private final OnHeapColumnVector parentNumbers = new OnHeapColumnVector(1, DataTypes.LongType);
    private long nextParentNumber = Expansion.firstParentNumber();

    // Position arrays derived for the current batch. Columns share them, and later batches use them again.
    private final IdentityHashMap<int[], int[]> composed = new IdentityHashMap<>();
    private final Map<Column, Selection> structs = new HashMap<>();
    private final List<int[]> buffers = new ArrayList<>();
    private int buffersInUse;

    BatchAssembler(BatchUnnester unnester, CollectionReader[] collections, Unroller unroller) {
        this.unnester = unnester;
        this.collections = collections;
        this.unroller = unroller;
        this.counters = new OnHeapColumnVector[unnester.generatedTypes().size()];
    }

    void startInput(ColumnarBatch input) {
        if (unnester.expansion().numbered()) {
            parentNumbers.reserve(input.numRows());
            for (int row = 0; row < input.numRows(); row++) {
                parentNumbers.putLong(row, nextParentNumber++);
            }
        }
    }

    ColumnarBatch assemble(ColumnarBatch input) {
        composed.clear();
        structs.clear();
        buffersInUse = 0;

        List<Column> columns = unnester.expansion().columns();
        ColumnVector[] vectors = new ColumnVector
                [unnester.parents().size() + unnester.generatedTypes().size()];
        int next = 0;
        for (BoundReference parent : unnester.parents()) {
            vectors[next++] = parentColumn(input.column(parent.ordinal()), parent.dataType());
        }
        for (int i = 0; i < columns.size(); i++) {
            DataType type = unnester.generatedTypes().get(i);
            vectors[next++] = columns.get(i).part().counts()
                    ? counter(i, columns.get(i).part(), type)
                    : view(select(columns.get(i)), type);
        }
        if (unnester.expansion().numbered()) {
            vectors[next] = parentColumn(parentNumbers, DataTypes.LongType);
        }
        return new UnnestedBatch(vectors, unroller.size(), unroller.runEnds());
    }

    /** A view of a view becomes a view of what the first one shows. */
    private ColumnVector parentColumn(ColumnVector vector, DataType type) {
        return vector instanceof DictionaryVector view
                ? new DictionaryVector(
                        type,
                        view.source(),
                        composed.computeIfAbsent(view.positions(), this::ofParents),
                        unroller.size())
                : new DictionaryVector(type, vector, unroller.parents(), unroller.size());
    }

    private int[] ofParents(int[] positions) {
        int[] parents = unroller.parents();
        int[] result = buffer();
        for (int i = 0, size = unroller.size(); i < size; i++) {
            result[i] = positions[parents[i]];
        }
        return result;
    }

    private ColumnVector view(Selection selection, DataType type) {
        // Where there is no vector no position is valid, so any will do.
        ColumnVector source = selection.vector() == null ? parentNumbers : selection.vector();
        return new DictionaryVector(type, source, selection.positions(), unroller.size());
    }

    private Selection select(Column column) {
        List<Integer> fields = column.fields();
        if (fields.isEmpty()) {
            return new Selection(
                    collections[column.collection()].vector(column.part()), unroller.elements(column.collection()));
        }
        Selection struct = structs.get(column.struct());
        if (struct == null) {
            struct = withoutNulls(select(column.struct()));
            structs.put(column.struct(), struct);
        }
        ColumnVector vector = struct.vector();
        return new Selection(
                vector == null ? null : vector.getChild(fields.get(fields.size() - 1)), struct.positions());
    }

    /** What a vector holds for the fields of a null struct is undefined, so those positions must not be used. */
    private Selection withoutNulls(Selection struct) {
        ColumnVector vector = struct.vector();
        if (vector == null || !vector.hasNull()) {
            return struct;
        }
        int[] positions = struct.positions();
        int[] result = buffer();
        for (int i = 0, size = unroller.size(); i < size; i++) {
            int position = positions[i];
            result[i] = position == Unroller.NONE || vector.isNullAt(position) ? Unroller.NONE : position;
        }
        return new Selection(vector, result);
    }

    private ColumnVector counter(int index, Part part, DataType type) {
        int size = unroller.size();
        int[] ordinals = unroller.ordinals();
        if (counters[index] == null) {
            counters[index] = new OnHeapColumnVector(size, type);
        }
        OnHeapColumnVector vector = counters[index];
        vector.reset();
        vector.reserve(size);
        if (part == Part.POSITION) {
            vector.putInts(0, size, ordinals, 0);
        } else {
            for (int i = 0; i < size; i++) {
                vector.putLong(i, ordinals[i] + 1L);
            }
        }
        for (int i = 0; unnester.expansion().outer() && i < size; i++) {
            if (ordinals[i] == Unroller.NONE) {
                vector.putNull(i);
            }
        }
        return vector;
    }

    private int[] buffer() {
        int capacity = unroller.parents().length;
        if (buffersInUse == buffers.size()) {
            buffers.add(new int[capacity]);
        } else if (buffers.get(buffersInUse).length < capacity) {
            buffers.set(buffersInUse, new int[capacity]);
        }
        return buffers.get(buffersInUse++);
    }
}
