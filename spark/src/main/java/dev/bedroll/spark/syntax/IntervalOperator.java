package dev.bedroll.spark.syntax;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;

/** The tests of one half-open interval against another. */
public enum IntervalOperator {
    INTERSECTS,
    CONTAINS,
    WITHIN;

    static Optional<IntervalOperator> named(String word) {
        return Arrays.stream(values())
                .filter(operator -> operator.name().equalsIgnoreCase(word))
                .findFirst();
    }

    /** The plain predicate. Each operand is a start and an end, after a contig if both have one. */
    Expression over(List<Expression> left, List<Expression> right) {
        int start = left.size() - 2;
        int end = start + 1;
        List<Expression> tests = new ArrayList<>();
        if (start > 0) {
            tests.add(new EqualTo(left.get(0), right.get(0)));
        }
        tests.addAll(
                switch (this) {
                    case INTERSECTS ->
                        List.of(
                                new LessThan(left.get(start), right.get(end)),
                                new LessThan(right.get(start), left.get(end)));
                    case CONTAINS ->
                        List.of(
                                new LessThanOrEqual(left.get(start), right.get(start)),
                                new LessThanOrEqual(right.get(end), left.get(end)));
                    case WITHIN ->
                        List.of(
                                new LessThanOrEqual(right.get(start), left.get(start)),
                                new LessThanOrEqual(left.get(end), right.get(end)));
                });
        return tests.stream().reduce(And::new).orElseThrow();
    }
}
