package dev.bedroll.spark.unnest;

import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A batch that knows where one parent's rows end and the next one's begin. Generated code reads it. */
public final class UnnestedBatch extends ColumnarBatch {
    private final int[] runEnds;
    private final int runs;

    UnnestedBatch(ColumnVector[] columns, int rows, int[] runEnds, int runs) {
        super(columns, rows);
        this.runEnds = runEnds;
        this.runs = runs;
    }

    /** How many parents have rows here. */
    public int runs() {
        return runs;
    }

    /** The row after the last of the {@code run}th of those parents. */
    public int runEnd(int run) {
        return runEnds[run];
    }
}
