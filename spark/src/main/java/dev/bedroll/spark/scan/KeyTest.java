package dev.bedroll.spark.scan;

import static dev.bedroll.spark.catalyst.Scala.list;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.plan.FieldPath;
import dev.bedroll.spark.scan.read.Pick;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;

/**
 * A condition that holds only where a value is one of some constants.
 *
 * @param keys of a type whose values are equal only if their bytes are
 */
record KeyTest(FieldPath tested, Set<Object> keys) {
    /** Gives nothing unless {@code condition} is such a test of a column or variable, or of a field in one. */
    static Optional<KeyTest> of(Expression condition) {
        if (condition instanceof BinaryComparison equal
                && (equal instanceof EqualTo || equal instanceof EqualNullSafe)) {
            return of(equal.left(), List.of(equal.right())).or(() -> of(equal.right(), List.of(equal.left())));
        }
        if (condition instanceof In in) {
            return of(in.value(), list(in.list()));
        }
        if (condition instanceof InSet in) {
            DataType type = in.child().dataType();
            return of(
                    in.child(),
                    list(in.hset()).stream()
                            .<Expression>map(key -> new Literal(key, type))
                            .toList());
        }
        return condition instanceof Or or
                ? of(or.left())
                        .flatMap(left -> of(or.right())
                                .filter(right -> right.tested.equals(left.tested))
                                .map(right -> new KeyTest(left.tested, Sets.union(left.keys, right.keys))))
                : Optional.empty();
    }

    private static Optional<KeyTest> of(Expression value, List<Expression> constants) {
        return keys(value.dataType(), constants)
                .flatMap(keys -> FieldPath.of(value).map(path -> new KeyTest(path, keys)));
    }

    /** The values of {@code constants}, if each is one that a scan can look for among values of {@code type}. */
    static Optional<Set<Object>> keys(DataType type, List<Expression> constants) {
        boolean isPlain = DataTypes.StringType.equals(type) || type instanceof IntegerType || type instanceof LongType;
        return isPlain
                        && !constants.isEmpty()
                        && constants.stream()
                                .allMatch(constant -> constant instanceof Literal literal
                                        && literal.value() != null
                                        && literal.dataType().equals(type))
                ? Optional.of(constants.stream()
                        .map(constant -> ((Literal) constant).value())
                        .collect(toSet()))
                : Optional.empty();
    }

    /**
     * The elements that can pass {@code conditions}, which are tested in order. Those that are left out could not have
     * made one fail.
     *
     * @param inElement for a column or variable that is an element or a field of one, the ordinals that lead to it
     */
    static Pick pick(List<Expression> conditions, Map<ExprId, List<Integer>> inElement) {
        for (Expression condition : conditions) {
            Optional<KeyTest> test = of(condition).filter(found -> inElement.containsKey(found.tested.root()));
            if (test.isPresent()) {
                List<Integer> path = new ArrayList<>(
                        requireNonNull(inElement.get(test.get().tested.root())));
                path.addAll(test.get().tested.ordinals());
                return Pick.keys(path, test.get().keys);
            }
            if (!Expressions.cannotFail(condition)) {
                break;
            }
        }
        return Pick.ALL;
    }
}
