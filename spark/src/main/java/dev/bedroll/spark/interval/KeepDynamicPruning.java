package dev.bedroll.spark.interval;

import dev.bedroll.spark.catalyst.Plans;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import scala.PartialFunction;

/**
 * Lets dynamic partition pruning outlive the hash join that an interval join replaces. Spark would prune only if it
 * could read the keys from that join's broadcast; now it may run the small side once more to get them.
 */
public final class KeepDynamicPruning implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!Settings.isOn(Settings.INTERVAL) || !plan.containsPattern(TreePattern.DYNAMIC_PRUNING_SUBQUERY())) {
            return plan;
        }
        return Trees.transformUp(
                plan,
                node -> node instanceof Join join
                                && OverlapCondition.of(join).isPresent()
                                && Plans.JOIN_SELECTION.canPlanAsBroadcastHashJoin(join, SQLConf.get())
                        ? join.transformAllExpressions(
                                PartialFunction.fromFunction(expression -> keep(expression, join)))
                        : node);
    }

    private static Expression keep(Expression expression, Join join) {
        return expression instanceof DynamicPruningSubquery pruning
                        && pruning.onlyInBroadcast()
                        && pruning.buildKeys()
                                .forall(key -> key.references()
                                        .subsetOf(join.condition().get().references()))
                ? Trees.with(expression, "onlyInBroadcast", false)
                : expression;
    }
}
