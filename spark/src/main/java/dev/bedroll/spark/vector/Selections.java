package dev.bedroll.spark.vector;

import dev.bedroll.core.unnest.Unroller;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Derives arrays of positions for one batch after another. Columns share them, and later batches use them again. */
public final class Selections {
    private final IdentityHashMap<int[], int[]> composed = new IdentityHashMap<>();
    private final List<int[]> buffers = new ArrayList<>();
    private int buffersInUse;
    private int[] rows = {};
    private int size;

    /** Starts a batch of the first {@code count} of {@code chosen}. All that was given out before is then invalid. */
    public void start(int[] chosen, int count) {
        composed.clear();
        buffersInUse = 0;
        rows = chosen;
        size = count;
    }

    /** The chosen rows of {@code vector}. A selection of a selection becomes one of what the first one shows. */
    public SelectionVector select(ColumnVector vector, DataType type) {
        return vector instanceof SelectionVector view
                ? new SelectionVector(
                        type, view.source(), composed.computeIfAbsent(view.positions(), this::compose), size)
                : new SelectionVector(type, vector, rows, size);
    }

    /** What a vector holds for the fields of a null struct is undefined, so this takes those {@code positions} out. */
    public int[] withoutNulls(ColumnVector structs, int[] positions) {
        if (structs instanceof NullInEveryField || !structs.hasNull()) {
            return positions;
        }
        int[] result = buffer();
        for (int i = 0; i < size; i++) {
            int position = positions[i];
            result[i] = position == Unroller.NONE || structs.isNullAt(position) ? Unroller.NONE : position;
        }
        return result;
    }

    private int[] compose(int[] positions) {
        int[] result = buffer();
        for (int i = 0; i < size; i++) {
            result[i] = positions[rows[i]];
        }
        return result;
    }

    private int[] buffer() {
        if (buffersInUse == buffers.size()) {
            buffers.add(new int[rows.length]);
        } else if (buffers.get(buffersInUse).length < rows.length) {
            buffers.set(buffersInUse, new int[rows.length]);
        }
        return buffers.get(buffersInUse++);
    }
}
