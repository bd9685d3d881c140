package dev.bedroll.spark.catalyst;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedPredicate;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate;

/**
 * A list of conditions, tested in order until one is not true, as Spark's compiled filters and joins do. Spark's own
 * {@code Predicate.create} computes shared subexpressions first, ahead of the tests that guard them against errors.
 */
public final class Conditions {
    private final BasePredicate[] predicates;

    /** {@code conditions} must be bound. */
    public Conditions(List<Expression> conditions, int partition) {
        predicates = conditions.stream().map(Conditions::compile).toArray(BasePredicate[]::new);
        Arrays.stream(predicates).forEach(predicate -> predicate.initialize(partition));
    }

    private static BasePredicate compile(Expression condition) {
        try {
            return GeneratePredicate.generate(condition.freshCopyIfContainsStatefulExpression(), false);
        } catch (Exception tooLargeToCompile) {
            return new InterpretedPredicate(condition);
        }
    }

    public boolean hold(InternalRow row) {
        for (BasePredicate predicate : predicates) {
            if (!predicate.eval(row)) {
                return false;
            }
        }
        return true;
    }
}
