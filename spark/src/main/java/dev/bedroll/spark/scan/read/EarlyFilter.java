package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Ints;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.vector.Conditions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Finds the rows of a batch that may pass the filter above a scan. That filter still runs, so a batch need not be
 * tested at all. Where many rows pass, fewer and fewer batches are.
 */
final class EarlyFilter {
    /** If more than one in this many rows pass, it is quicker to hand them all on. */
    private static final int ROWS_FOR_ONE_THAT_PASSES = 3;

    private static final int MAX_PAUSE = 32;

    private final List<RowTest> tests = new ArrayList<>();
    private int pause;
    private int pauseLeft;

    EarlyFilter(ScanSpec spec, int partition) {
        // The quick tests go first, but pass no condition that might fail on the rows that they drop.
        List<Expression> conditions = new ArrayList<>(spec.conditions());
        int safe = (int) conditions.stream().takeWhile(Expressions::cannotFail).count();
        conditions
                .subList(0, safe)
                .sort(Comparator.comparing(test -> RangeTest.of(test).isEmpty()));
        for (Expression condition : conditions) {
            RangeTest.of(condition).ifPresentOrElse(this::addRange, () -> {
                Conditions compiled = Conditions.onVectors(List.of(condition), partition);
                RowTest ofEach = spec.hasCostlyRest() ? RowTest.ofEach(compiled) : (batch, rows, count) -> count;
                tests.add(EntryTest.onlyString(condition)
                        .<RowTest>map(path -> new EntryTest(path, compiled, ofEach))
                        .orElse(ofEach));
            });
        }
    }

    private void addRange(RangeTest range) {
        int last = tests.size() - 1;
        if (last >= 0
                && tests.get(last) instanceof RangeTest before
                && before.path().equals(range.path())) {
            tests.set(last, before.and(range));
        } else {
            tests.add(range);
        }
    }

    /** Puts the positions of the rows to hand on into {@code passed}. False if those are all. */
    synchronized boolean narrows(ColumnarBatch batch, Ints passed) {
        if (pauseLeft > 0) {
            pauseLeft--;
            return false;
        }
        boolean narrows = test(batch, passed) && passed.size() <= batch.numRows() / ROWS_FOR_ONE_THAT_PASSES;
        pauseLeft = narrows ? 0 : pause;
        pause = narrows ? 0 : Math.min(MAX_PAUSE, 2 * pause + 1);
        return narrows;
    }

    private boolean test(ColumnarBatch batch, Ints passed) {
        int count = batch.numRows();
        passed.clear();
        passed.extend(count);
        int[] rows = passed.array();
        for (int row = 0; row < count; row++) {
            rows[row] = row;
        }
        try {
            for (RowTest test : tests) {
                count = test.keep(batch, rows, count);
            }
        } catch (Exception | StackOverflowError leftToTheFilterAbove) {
            // A LIMIT may yet be met by the rows before the one that fails.
            return false;
        }
        passed.clear();
        passed.extend(count);
        return true;
    }
}
