package dev.bedroll.spark.scan.read;

import com.google.common.collect.AbstractIterator;
import dev.bedroll.parquet.decode.Ints;
import dev.bedroll.parquet.decode.RowGroups;
import dev.bedroll.parquet.decode.Runs;
import dev.bedroll.spark.catalyst.Errors;
import dev.bedroll.spark.vector.SelectionVector;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * The batches of one range of a file. Rows go through two stages: a filter's leaves are decoded for all, and the others
 * for those that pass. Each batch is valid until the iterator is next used.
 */
final class Batches extends AbstractIterator<ColumnarBatch> implements Closeable {
    private final RowGroups groups;
    private final Stage tested;
    private final Stage rest;
    private final @Nullable EarlyFilter filter;
    private final AddedColumns added;
    private final Counts counts;
    private final int maxRows;
    private final long bytesPerLeaf;

    private boolean isInGroup;
    /** The rows of the row group that are next to be tested. */
    private final Runs untested = new Runs();
    /** Of the rows that were last tested, those that passed and are not yet given out: by number, and by position. */
    private final Runs passedRows = new Runs();

    private final Runs passedPositions = new Runs();
    private final Ints positions = new Ints();
    private int testedCount;

    /** Without a filter, {@code tested} must have no leaves. */
    Batches(
            RowGroups groups,
            Stage tested,
            Stage rest,
            @Nullable EarlyFilter filter,
            AddedColumns added,
            FileReader scan) {
        this.groups = groups;
        this.tested = tested;
        this.rest = rest;
        this.filter = filter;
        this.added = added;
        this.counts = scan.counts;
        this.maxRows = scan.maxBatchRows;
        this.bytesPerLeaf = scan.spec.maxBatchBytes() / Math.max(1, tested.leaves.size() + rest.leaves.size());
    }

    @Override
    protected @Nullable ColumnarBatch computeNext() {
        try {
            while (passedRows.total() == 0) {
                if (!findRows()) {
                    close();
                    return endOfData();
                }
                test();
            }
            return nextBatch();
        } catch (IOException e) {
            throw Errors.rethrow(e);
        }
    }

    private boolean findRows() throws IOException {
        while (!isInGroup || !groups.addRows(maxRows, untested)) {
            isInGroup = groups.next();
            if (!isInGroup) {
                return false;
            }
            tested.open(groups, false);
            rest.open(groups, filter != null);
        }
        return true;
    }

    private void test() {
        testedCount = tested.read(untested, bytesPerLeaf);
        if (filter == null) {
            passedPositions.clear();
            passedPositions.add(0, testedCount);
        } else {
            filter.find(added.withConstants(tested.columns.toArray(ColumnVector[]::new), testedCount), passedPositions);
            counts.add(Count.ROWS_SKIPPED, testedCount - passedPositions.total());
            // A filter that nothing passes would otherwise read a whole file between two of Spark's own checks.
            Optional.ofNullable(TaskContext.get()).ifPresent(TaskContext::killTaskIfInterrupted);
        }
        passedRows.pick(untested, passedPositions);
        untested.dropFirst(testedCount);
    }

    private ColumnarBatch nextBatch() {
        int count = rest.read(passedRows, bytesPerLeaf);
        UnaryOperator<ColumnVector> passed = filter == null ? UnaryOperator.identity() : selection(count);
        ColumnVector[] columns = new ColumnVector[rest.columns.size()];
        Arrays.setAll(columns, i -> JoinedStruct.join(tested.columns.get(i), rest.columns.get(i), passed));
        added.numberRows(columns, groups, passedRows, count);
        passedRows.dropFirst(count);
        passedPositions.dropFirst(count);
        return added.withConstants(columns, count);
    }

    private UnaryOperator<ColumnVector> selection(int count) {
        if (count == testedCount) {
            return UnaryOperator.identity();
        }
        positions.clear();
        positions.extend(count);
        int[] chosen = positions.array();
        passedPositions.forFirst(count, (index, position) -> chosen[index] = (int) position);
        return vector -> new SelectionVector(vector.dataType(), vector, chosen, count);
    }

    @Override
    public void close() throws IOException {
        try (groups) {
            added.close();
        }
    }
}
