package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.plan.Joins;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Lets dynamic partition pruning outlive the hash join that an interval join replaces. Spark would prune only if it
 * could read the keys from that join's broadcast. Now the join and the pruning read the small side from one exchange.
 */
final class KeepDynamicPruning {
    private KeepDynamicPruning() {}

    /** Not if somebody could tell that the small side ran twice, as it does if Spark fails to share the exchange. */
    static boolean isPossible(Join join) {
        return fedByBroadcast(join).stream().allMatch(pruning -> Purity.of(pruning.buildQuery()));
    }

    static Join keep(Join join) {
        List<DynamicPruningSubquery> prunings = fedByBroadcast(join);
        if (prunings.isEmpty()) {
            return join;
        }
        List<LogicalPlan> sides = list(join.children());
        // Not the side that is pruned, which has the keys too if they come from a join within it.
        Predicate<LogicalPlan> isSmall = side ->
                !side.containsPattern(TreePattern.DYNAMIC_PRUNING_SUBQUERY()) && Joins.isSmallEnoughToBroadcast(side);
        List<LogicalPlan> shared = new ArrayList<>();
        for (int i = 0; i < sides.size(); i++) {
            LogicalPlan side = sides.get(i);
            if (isSmall.test(side) && prunings.stream().anyMatch(pruning -> isFedBy(pruning, side))) {
                sides.set(i, new Repartition(1, true, side));
                shared.add(sides.get(i));
            }
        }
        LogicalPlan kept = Trees.transformExpressions(join.withNewChildren(seq(sides)), expression -> {
            if (!(expression instanceof DynamicPruningSubquery pruning && prunings.contains(pruning))) {
                return expression;
            }
            LogicalPlan keys = shared.stream()
                    .filter(side -> isFedBy(pruning, side))
                    .findFirst()
                    .orElse(pruning.buildQuery());
            return Trees.with(expression, Map.of("onlyInBroadcast", false, "buildQuery", keys));
        });
        Decisions.record(
                kept,
                Decision.taken(
                        IntervalJoinExec.FEATURE,
                        "dynamic partition pruning",
                        shared.isEmpty()
                                ? "may read the small side once more"
                                : "shares the small side with the join"));
        return (Join) kept;
    }

    private static boolean isFedBy(DynamicPruningSubquery pruning, LogicalPlan side) {
        return pruning.buildKeys().forall(key -> key.references().subsetOf(side.outputSet()));
    }

    private static List<DynamicPruningSubquery> fedByBroadcast(Join join) {
        if (!join.containsPattern(TreePattern.DYNAMIC_PRUNING_SUBQUERY()) || !Joins.becomesBroadcastHashJoin(join)) {
            return List.of();
        }
        AttributeSet read = join.references();
        return Trees.<LogicalPlan>nodes(join).stream()
                .flatMap(operator -> list(operator.expressions()).stream())
                .flatMap(root -> Trees.nodes(root).stream())
                .flatMap(node -> node instanceof DynamicPruningSubquery pruning ? Stream.of(pruning) : Stream.empty())
                .filter(pruning ->
                        pruning.buildKeys().forall(key -> key.references().subsetOf(read)))
                .toList();
    }
}
