package dev.bedroll.spark.range.match;

import dev.bedroll.core.interval.Fold;
import dev.bedroll.core.interval.Intervals;
import dev.bedroll.spark.catalyst.Errors;
import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.block.Blocks;
import dev.bedroll.spark.range.match.Goal.Total;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.jspecify.annotations.Nullable;

/**
 * The values that the build rows of one key add to each total. A row's number is its place among them. The first fold
 * counts the rows. Spark computes a value only for a row that matches, so a last fold may count those that failed.
 */
final class Folds {
    private static final long NO_ROW = -1;

    final List<Fold> all = new ArrayList<>();

    private final List<Total> totals;
    private final List<@Nullable Object[]> candidates = new ArrayList<>();
    private @Nullable Exception failure;

    /** {@code arguments} gives the value of each total, of a build row's payload. */
    Folds(MatchSpec spec, List<Total> totals, UnsafeProjection arguments, BuildTable table, int key) {
        this.totals = totals;
        int from = table.index.bound(key);
        int size = table.index.bound(key + 1) - from;
        all.add(new Fold(filled(size, 1), null, 0));
        for (int i = 0; i < totals.size(); i++) {
            candidates.add(new Object[isSum(totals.get(i)) ? 0 : size]);
            all.add(foldOf(totals.get(i), spec.arguments().get(i), size, candidates.get(i)));
        }
        Intervals intervals = table.index.intervals();
        UnsafeRow payload = new UnsafeRow(spec.buildWidth());
        for (int row = 0; row < size && !totals.isEmpty(); row++) {
            long address = intervals.payload(from + row);
            Block.pointAtPayload(table.rows.blockOf(address), Blocks.recordOf(address), payload);
            try {
                read(arguments.apply(payload), row, spec.arguments());
            } catch (Exception raised) {
                if (failure == null) {
                    failure = raised;
                    all.add(new Fold(new long[size], null, 0));
                }
                all.get(all.size() - 1).values()[row] = 1;
            }
        }
    }

    private static boolean isSum(Total total) {
        return total == Total.LONG_SUM || total == Total.DOUBLE_SUM;
    }

    /** The value of a minimum or maximum is the number of its row. */
    private static Fold foldOf(Total total, Expression argument, int size, @Nullable Object[] values) {
        if (total == Total.LONG_SUM) {
            return new Fold(new long[size], null, 0);
        }
        if (total == Total.DOUBLE_SUM) {
            return new Fold(
                    new long[size],
                    (a, b) -> Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b)),
                    0);
        }
        Comparator<Object> ascending = TypeUtils.getInterpretedOrdering(argument.dataType());
        Comparator<Object> order = total == Total.MAX ? ascending : ascending.reversed();
        return new Fold(
                filled(size, NO_ROW),
                (a, b) -> a == NO_ROW || (b != NO_ROW && order.compare(values[(int) a], values[(int) b]) < 0) ? b : a,
                NO_ROW);
    }

    private void read(UnsafeRow values, int row, List<Expression> arguments) {
        for (int i = 0; i < totals.size(); i++) {
            if (values.isNullAt(i)) {
                continue;
            }
            if (isSum(totals.get(i))) {
                all.get(i + 1).values()[row] = values.getLong(i);
            } else {
                all.get(i + 1).values()[row] = row;
                candidates.get(i)[row] =
                        InternalRow.copyValue(values.get(i, arguments.get(i).dataType()));
            }
        }
    }

    /** Writes the totals of one probe from column {@code first} on. {@code folded} is by fold, and then by probe. */
    void write(long[][] folded, int probe, InternalRow row, int first) {
        if (failure != null && folded[folded.length - 1][probe] > 0) {
            throw Errors.rethrow(failure);
        }
        for (int i = 0; i < totals.size(); i++) {
            long total = folded[i + 1][probe];
            switch (totals.get(i)) {
                case LONG_SUM -> row.setLong(first + i, total);
                case DOUBLE_SUM -> row.setDouble(first + i, Double.longBitsToDouble(total));
                case MIN, MAX ->
                    row.update(first + i, total == NO_ROW ? null : candidates.get(i)[(int) total]);
            }
        }
    }

    static long[] filled(int size, long value) {
        long[] values = new long[size];
        Arrays.fill(values, value);
        return values;
    }
}
