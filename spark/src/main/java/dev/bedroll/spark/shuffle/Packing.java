package dev.bedroll.spark.shuffle;

import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.PassThroughExec;
import dev.bedroll.spark.catalyst.Stages;
import dev.bedroll.spark.estimate.Cluster;
import java.util.List;
import java.util.Optional;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.catalyst.expressions.Ascii;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractValue;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.NumericType;

/**
 * Says where a scan can do with fewer tasks than Spark's. Spare tasks even out the work that footers do not show, as
 * when a filter or a join keeps only the first part of a file. Beside costly expressions they cost little.
 */
final class Packing {
    /** What takes values apart or measures them. Any other function is cheap only on numbers. */
    private static final List<Class<?>> CHEAP = List.of(
            NamedExpression.class,
            ExtractValue.class,
            Size.class,
            Length.class,
            OctetLength.class,
            Ascii.class,
            Count.class,
            HigherOrderFunction.class,
            LambdaFunction.class);

    private Packing() {}

    /** Why the scan in {@code stage} must keep as many waves of tasks as Spark gave it, if it must. */
    static Optional<String> obstacle(SparkPlan stage) {
        for (ConfigEntry<?> size : List.of(SQLConf.FILES_MAX_PARTITION_BYTES(), SQLConf.FILES_MIN_PARTITION_NUM())) {
            if (stage.conf().contains(size.key())) {
                return Optional.of(size.key() + " is set");
            }
        }
        if (Cluster.slots(stage.session()) < stage.sparkContext().defaultParallelism()) {
            return Optional.of("the target is below the cluster's cores");
        }
        return Stages.operators(stage).stream()
                .filter(operator -> !isLightAndEven(operator))
                .findFirst()
                .map(operator -> "the work of its " + operator.nodeName() + " may be costly or uneven");
    }

    private static boolean isLightAndEven(SparkPlan operator) {
        if (operator instanceof FileSourceScanExec) {
            return true;
        }
        boolean isEven = operator instanceof FilterExec filter
                ? Expressions.conjuncts(filter.condition()).stream().allMatch(Packing::dropsOnlyEmptyValues)
                : operator instanceof ProjectExec
                        || operator instanceof GenerateExec
                        || operator instanceof BaseAggregateExec
                        || operator instanceof SortExec
                        || operator instanceof PassThroughExec;
        return isEven && operator.expressions().forall(Packing::isCheap);
    }

    private static boolean isCheap(Expression expression) {
        if (Expressions.cannotFail(expression)) {
            return true;
        }
        boolean onNumbers = isNumber(expression)
                && expression.children().forall(Packing::isNumber)
                && !(expression instanceof UserDefinedExpression || expression instanceof NonSQLExpression);
        return (onNumbers
                        || Expressions.isUnnest(expression)
                        || CHEAP.stream().anyMatch(kind -> kind.isInstance(expression)))
                && expression.children().forall(Packing::isCheap);
    }

    private static boolean isNumber(Expression expression) {
        return expression.dataType() instanceof NumericType || CodeGenerator.isPrimitiveType(expression.dataType());
    }

    /** The tests that Spark itself adds ahead of a join or an unnest. */
    private static boolean dropsOnlyEmptyValues(Expression test) {
        return test instanceof IsNotNull || Expressions.requiredNonEmpty(test).isPresent();
    }
}
