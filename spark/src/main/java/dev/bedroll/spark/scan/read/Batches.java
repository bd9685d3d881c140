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
    /** Finding a run of rows in a flat leaf takes about as long as decoding this many. */
    private static final int ROWS_FOR_A_RUN = 24;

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

    // About the rows that were last tested.
    private int testedCount;
    /** The positions of those that passed. */
    private final Ints passed = new Ints();
    /** Those for which the rest is yet to be decoded: by number, and by position. */
    private final Runs restRows = new Runs();

    private final Runs restPositions = new Runs();
    /** Whether the rest is decoded for them all, and only those that passed are shown. */
    private boolean hidesRows;

    private final Ints decodedPositions = new Ints();
    private final Ints shownPositions = new Ints();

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
            while (restRows.total() == 0) {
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
        restPositions.clear();
        hidesRows = false;
        boolean narrows = filter != null
                && filter.narrows(
                        added.withConstants(tested.columns.toArray(ColumnVector[]::new), testedCount), passed);
        if (narrows) {
            counts.add(Count.ROWS_SKIPPED, testedCount - passed.size());
            hidesRows = !findRuns(rest.hasLists() ? testedCount : testedCount / ROWS_FOR_A_RUN);
            // A filter that nothing passes would otherwise read a whole file between two of Spark's own checks.
            Optional.ofNullable(TaskContext.get()).ifPresent(TaskContext::killTaskIfInterrupted);
        }
        if (!narrows || hidesRows) {
            restPositions.clear();
            restPositions.add(0, testedCount);
        }
        restRows.pick(untested, restPositions);
        untested.dropFirst(testedCount);
    }

    /** False if the rows that passed make more than {@code maxRuns}. */
    private boolean findRuns(int maxRuns) {
        for (int i = 0; i < passed.size() && restPositions.count() <= maxRuns; i++) {
            restPositions.add(passed.array()[i], 1);
        }
        return restPositions.count() <= maxRuns;
    }

    private ColumnarBatch nextBatch() {
        int count = rest.read(restRows, bytesPerLeaf);
        UnaryOperator<ColumnVector> decoded = count == testedCount ? UnaryOperator.identity() : decodedRows(count);
        ColumnVector[] columns = new ColumnVector[rest.columns.size()];
        Arrays.setAll(columns, i -> JoinedStruct.join(tested.columns.get(i), rest.columns.get(i), decoded));
        added.numberRows(columns, groups, restRows, count);
        int first = (int) restPositions.start(0);
        restRows.dropFirst(count);
        restPositions.dropFirst(count);
        return added.withConstants(columns, hidesRows ? showPassed(columns, first, count) : count);
    }

    private UnaryOperator<ColumnVector> decodedRows(int count) {
        decodedPositions.clear();
        restPositions.forFirst(count, (index, position) -> decodedPositions.add((int) position));
        return vector -> select(vector, decodedPositions);
    }

    /** For columns that hold {@code count} of the tested rows from {@code first} on. Says how many are left. */
    private int showPassed(ColumnVector[] columns, int first, int count) {
        shownPositions.clear();
        for (int i = 0; i < passed.size(); i++) {
            int position = passed.array()[i] - first;
            if (position >= 0 && position < count) {
                shownPositions.add(position);
            }
        }
        Arrays.setAll(columns, i -> select(columns[i], shownPositions));
        return shownPositions.size();
    }

    private static ColumnVector select(ColumnVector vector, Ints positions) {
        return new SelectionVector(vector.dataType(), vector, positions.array(), positions.size());
    }

    @Override
    public void close() throws IOException {
        try (groups) {
            added.close();
        }
    }
}
