package dev.bedroll.spark.unnest;

import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A batch that knows where one parent's rows end and the next one's begin. Generated code reads it. */
public final class UnnestedBatch extends ColumnarBatch {
    private final int[] runEnds;

    UnnestedBatch(ColumnVector[] columns, int rows, int[] runEnds) {
        super(columns, rows);
        this.runEnds = runEnds;
    }

    /** The row after the last of the {@code run}th parent that has rows here. */
    public int runEnd(int run) {
        return runEnds[run];
    }
}
