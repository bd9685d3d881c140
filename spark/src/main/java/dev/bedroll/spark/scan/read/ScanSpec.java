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
 * @param required a row is of no use unless the list at each of these paths has an element with one of the keys
 */
public record ScanSpec(
        Use row,
        List<Expression> conditions,
        Set<List<Integer>> tested,
        Map<List<Integer>, Pick> required,
        long maxBatchBytes)
        implements Serializable {
    /** Whether the field at {@code path} is, or is in, one that a condition reads. */
    public boolean isTested(List<Integer> path) {
        return IntStream.rangeClosed(1, path.size()).anyMatch(length -> tested.contains(path.subList(0, length)));
    }

    ScanSpec canonical() {
        return new ScanSpec(
                row, conditions.stream().map(Expression::canonicalized).toList(), tested, required, maxBatchBytes);
    }

    public ScanSpec unfiltered() {
        return new ScanSpec(row, List.of(), Set.of(), required, maxBatchBytes);
    }
}
