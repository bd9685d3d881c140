package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.some;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.plan.Chain;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.condition.OverlapCondition;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Speeds up the join by which Spark brings a correlated subquery's aggregate back to the outer rows.
 *
 * <pre>
 *   Join[o.k &lt;=&gt; k AND o.t &lt;=&gt; t]          Join[o.k = k AND o.t = t]
 *     Aggregate[by k, t]            ==&gt;      Aggregate[by t, k]
 *       RangeJoin                              RangeJoin
 * </pre>
 *
 * With plain equalities the aggregate need not be shuffled again. The join then sorts in the order of the grouping, and
 * is quick only if the first key tells most rows apart, as a bound does. Not if a key may be null on both sides.
 */
final class JoinBack {
    private JoinBack() {}

    /** {@code formed} is {@code original} with its range joins. Only the original knows which columns have no nulls. */
    static LogicalPlan simplified(LogicalPlan original, LogicalPlan formed) {
        if (!(original instanceof Join before
                && formed instanceof Join join
                && join.condition().exists(test -> Trees.exists(test, EqualNullSafe.class::isInstance))
                && Chain.of(join.right()).base() instanceof Aggregate aggregate
                && Chain.of(aggregate.child()).base() instanceof RangeJoin range)) {
            return formed;
        }
        List<Expression> keys = Expressions.conjuncts(join.condition().get());
        keys.replaceAll(test -> test instanceof EqualNullSafe equal
                        && equal.children()
                                .exists(side -> before.right().constraints().contains(new IsNotNull(side)))
                ? new EqualTo(equal.left(), equal.right())
                : test);
        if (!keys.stream().allMatch(test -> equatesColumns(test, join))) {
            return formed;
        }
        Expression condition = keys.stream().reduce(And::new).orElseThrow();
        LogicalPlan right = Trees.transformUp(
                join.right(), node -> node == aggregate ? withBoundsFirst(aggregate, range.condition()) : node);
        LogicalPlan simpler = Trees.<LogicalPlan>with(join, Map.of("right", right, "condition", some(condition)));
        Decisions.record(
                simpler,
                Decision.taken(
                        IntervalJoinExec.FEATURE,
                        "the join back to the outer rows",
                        "on plain equalities, bounds first"));
        return simpler;
    }

    /** Any other test might fail for a null that only the null-safe equality kept from it. */
    private static boolean equatesColumns(Expression test, Join join) {
        return test instanceof EqualTo equal
                && equal.left() instanceof Attribute first
                && equal.right() instanceof Attribute second
                && join.left().outputSet().contains(first)
                        != join.left().outputSet().contains(second);
    }

    private static LogicalPlan withBoundsFirst(Aggregate aggregate, OverlapCondition overlap) {
        Chain<LogicalPlan> chain = Chain.of(aggregate.child());
        AttributeSet bounds = Expressions.references(Stream.of(overlap.left(), overlap.right())
                .flatMap(side -> Stream.of(side.start(), side.end()))
                .toList());
        List<Expression> keys = list(aggregate.groupingExpressions());
        keys.sort(Comparator.comparing(key -> !chain.inline(key).references().subsetOf(bounds)));
        return Trees.<LogicalPlan>with(aggregate, "groupingExpressions", seq(keys));
    }
}
