package dev.bedroll.spark.catalyst;

import dev.bedroll.spark.config.Settings;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractValue;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.BlockingOperatorWithCodegen;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Keeps functions from reading a null number out of a vector.
 *
 * <pre>
 *   Project[transform(a, f)]           Project[transform(readable_nulls(a), f)]
 *     ColumnarToRow             ==&gt;      ColumnarToRow
 * </pre>
 *
 * Spark's lambdas, deserializers, copies and XML writer read an element without asking whether it is null. A vector
 * then gives 0, or fails. An unnest, or a scan that pruning made narrow enough for batches, hands vectors to functions
 * that would otherwise get copied rows. Not for what only picks from a value, measures it or hands it on.
 */
public final class GuardVectorNulls implements UnaryOperator<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        if (!Settings.ENABLED.get()) {
            return plan;
        }
        return Trees.transformUp(
                plan,
                operator -> operator.references().exists(column -> ReadableNulls.isNeededFor(column.dataType()))
                                && takesVectors(operator)
                        ? operator.mapExpressions(GuardVectorNulls::in)
                        : operator);
    }

    private static boolean takesVectors(SparkPlan operator) {
        return Plans.isFused(operator)
                && operator.children()
                        .exists(child -> child instanceof ColumnarToRowTransition
                                || (!(child instanceof BlockingOperatorWithCodegen) && takesVectors(child)));
    }

    /** Guards each part of a column where it enters a function. What is computed from it then needs no guard. */
    static Expression in(Expression expression) {
        boolean isHarmless = isPartOfColumn(expression)
                || expression instanceof Alias
                || expression instanceof SortOrder
                || expression instanceof Size
                || expression instanceof IsNull
                || expression instanceof IsNotNull
                || expression instanceof ReadableNulls
                || Expressions.isUnnest(expression);
        return expression.mapChildren(
                child -> !isHarmless && isPartOfColumn(child) && ReadableNulls.isNeededFor(child.dataType())
                        ? new ReadableNulls(in(child))
                        : in(child));
    }

    private static boolean isPartOfColumn(Expression expression) {
        return expression instanceof ExtractValue
                ? isPartOfColumn(expression.children().head())
                : expression instanceof Attribute || expression instanceof BoundReference;
    }
}
