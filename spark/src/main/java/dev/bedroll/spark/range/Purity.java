package dev.bedroll.spark.range;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.plan.Landmark;
import dev.bedroll.spark.source.Source;
import java.util.List;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedGenerator;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalQueryStage;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/**
 * Says what can be computed once more without anybody telling, as they could by an accumulator or an observed metric.
 */
final class Purity {
    private static final List<Class<?>> OPERATORS = List.of(
            Project.class,
            Filter.class,
            Join.class,
            RangeJoin.class,
            Aggregate.class,
            Union.class,
            Generate.class,
            Expand.class,
            Window.class,
            WindowGroupLimit.class,
            Sort.class,
            LocalLimit.class,
            GlobalLimit.class,
            RepartitionOperation.class,
            RebalancePartitions.class,
            Landmark.class,
            LocalRelation.class,
            OneRowRelation.class,
            org.apache.spark.sql.catalyst.plans.logical.Range.class,
            HiveTableRelation.class);

    private Purity() {}

    static boolean of(LogicalPlan plan) {
        if (plan instanceof LogicalQueryStage stage) {
            return stage.physicalPlan() instanceof ShuffleQueryStageExec || of(stage.logicalPlan());
        }
        return (OPERATORS.stream().anyMatch(kind -> kind.isInstance(plan))
                        || Source.of(plan, List.of()).canBeReadAgain())
                && plan.expressions().forall(Purity::of)
                && plan.children().forall(Purity::of);
    }

    /** Whether the same input always comes out in the same order. With a table that may spill, it need not. */
    static boolean keepsOrder(LogicalPlan plan) {
        return !Trees.exists(
                plan,
                operator -> operator instanceof LogicalQueryStage
                        || !(operator.children().isEmpty()
                                || operator instanceof Project
                                || operator instanceof Filter
                                || operator instanceof Generate
                                || operator instanceof Union
                                || operator instanceof Landmark));
    }

    static boolean of(Expression expression) {
        return expression.deterministic()
                && !Trees.exists(
                        expression,
                        node -> node instanceof UserDefinedExpression
                                || node instanceof UserDefinedGenerator
                                || (node instanceof NonSQLExpression && !isSparksOwn(node))
                                || (node instanceof SubqueryExpression subquery && !of(subquery.plan())));
    }

    /** Many of Spark's functions are calls of its own static methods. */
    private static boolean isSparksOwn(Expression call) {
        return call instanceof StaticInvoke invoke
                && invoke.staticObject().getName().startsWith("org.apache.spark.");
    }
}
