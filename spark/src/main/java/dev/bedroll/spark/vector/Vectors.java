package dev.bedroll.spark.vector;

import java.util.List;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Finds vectors in a batch. */
public final class Vectors {
    private Vectors() {}

    /** {@code path} is the ordinal of a column, and then those of struct fields. */
    public static ColumnVector field(ColumnarBatch batch, List<Integer> path) {
        ColumnVector vector = batch.column(path.get(0));
        for (int ordinal : path.subList(1, path.size())) {
            vector = vector.getChild(ordinal);
        }
        return vector;
    }
}
