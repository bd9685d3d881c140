package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Runs;
import dev.bedroll.spark.vector.Conditions;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Finds the rows of a batch that may pass the filter above a scan. That filter still runs, so a row is also kept if a
 * condition fails on it, and a batch need not be tested at all. Where many rows pass, fewer and fewer batches are.
 */
final class EarlyFilter {
    /** If more than one in this many rows pass, it is quicker to decode them all. */
    private static final int ROWS_FOR_ONE_THAT_PASSES = 4;

    private static final int MAX_PAUSE = 32;

    private final Conditions conditions;
    private int pause;
    private int pauseLeft;

    EarlyFilter(Conditions conditions) {
        this.conditions = conditions;
    }

    void find(ColumnarBatch batch, Runs passed) {
        passed.clear();
        if (pauseLeft > 0) {
            pauseLeft--;
            passed.add(0, batch.numRows());
        } else if (isSelective(batch, passed)) {
            pause = 0;
        } else {
            pauseLeft = pause;
            pause = Math.min(MAX_PAUSE, 2 * pause + 1);
        }
    }

    /** Stops testing once too many rows have passed, or a condition fails. */
    private boolean isSelective(ColumnarBatch batch, Runs passed) {
        int rows = batch.numRows();
        int most = Math.max(1, rows / ROWS_FOR_ONE_THAT_PASSES);
        int row = 0;
        try {
            for (; row < rows && passed.total() <= most; row++) {
                if (conditions.hold(batch.getRow(row))) {
                    passed.add(row, 1);
                }
            }
        } catch (Exception leftToTheFilterAbove) {
            // A LIMIT may yet be met by the rows before this one.
            passed.add(row, rows - row);
            return false;
        }
        if (passed.total() <= most) {
            return true;
        }
        passed.clear();
        passed.add(0, rows);
        return false;
    }
}
