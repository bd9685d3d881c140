package dev.bedroll.spark.scan.read;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * What the operators above a scan allow it to leave out. A <em>path</em> is a column's ordinal and then those of struct
 * fields.
 *
 * @param row the use of the columns, as the fields of one struct
 * @param conditions bound to the columns. A row that fails one is of no use.
 * @param tested the paths that the conditions read
 * @param hasCostlyRest whether the other paths take longer to decode than a row takes to test
 * @param required a row is of no use unless the list at each of these paths has an element with one of the keys
 */
public record ScanSpec(
        Use row,
        List<Expression> conditions,
        Set<List<Integer>> tested,
        boolean hasCostlyRest,
        Map<List<Integer>, Pick> required,
        long maxBatchBytes)
        implements Serializable {
    /** Whether the field at {@code path} is, or is in, one that a condition reads. */
    boolean isTested(List<Integer> path) {
        return isWithin(path, tested);
    }

    public static boolean isWithin(List<Integer> path, Set<List<Integer>> tested) {
        return IntStream.rangeClosed(1, path.size()).anyMatch(length -> tested.contains(path.subList(0, length)));
    }

    /** Whether {@code condition}, which is bound, can be tested in much less time than one row after another. */
    public static boolean isQuick(Expression condition) {
        return RangeTest.of(condition).isPresent()
                || EntryTest.onlyString(condition).isPresent();
    }

    ScanSpec canonical() {
        List<Expression> plain =
                conditions.stream().map(Expression::canonicalized).toList();
        return new ScanSpec(row, plain, tested, hasCostlyRest, required, maxBatchBytes);
    }
}
