package dev.bedroll.spark.catalyst;

import dev.bedroll.spark.config.Settings;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.BlockingOperatorWithCodegen;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.ArrayType;

/**
 * Keeps compiled lambda functions from reading a null element out of a vector.
 *
 * <pre>
 *   Project[transform(a, f)]           Project[transform(readable_nulls(a), f)]
 *     ColumnarToRow             ==&gt;      ColumnarToRow
 * </pre>
 *
 * Spark 4.3 reads each element before it asks whether it is null. In a vector of numbers with a Parquet dictionary,
 * that looks up a stale id and can fail. An unnest, or a scan that pruning made narrow enough for batches, hands
 * vectors to expressions that would otherwise get copied rows.
 */
public final class GuardLambdas implements UnaryOperator<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        if (!Settings.ENABLED.get() || !plan.containsPattern(TreePattern.HIGH_ORDER_FUNCTION())) {
            return plan;
        }
        return Trees.transformUp(
                plan, operator -> takesVectors(operator) ? operator.mapExpressions(GuardLambdas::in) : operator);
    }

    private static boolean takesVectors(SparkPlan operator) {
        return Plans.isFused(operator)
                && operator.children()
                        .exists(child -> child instanceof ColumnarToRowTransition
                                || (!(child instanceof BlockingOperatorWithCodegen) && takesVectors(child)));
    }

    static Expression in(Expression expression) {
        return Trees.transformUp(
                expression,
                node -> node instanceof HigherOrderFunction && !(node instanceof CodegenFallback)
                        ? node.mapChildren(GuardLambdas::guarded)
                        : node);
    }

    private static Expression guarded(Expression argument) {
        return !(argument instanceof LambdaFunction || argument instanceof ReadableNulls)
                        && argument.dataType() instanceof ArrayType array
                        && array.containsNull()
                        && CodeGenerator.isPrimitiveType(array.elementType())
                ? new ReadableNulls(argument)
                : argument;
    }
}
