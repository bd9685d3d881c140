package dev.bedroll.spark.decision;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.spark.catalyst.Plans;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/**
 * Keeps decisions as tags on the plans that they concern. Spark clones a plan before it optimizes or plans it and
 * carries tags through its own rules, so the decisions of one query never show in another, and go when it goes.
 */
public final class Decisions {
    private static final TreeNodeTag<List<Decision>> TAG = new TreeNodeTag<>("bedroll.decisions");

    private Decisions() {}

    /** Adds {@code decision} to {@code node}, which should be one that later rules keep or replace, not drop. */
    public static void record(TreeNode<?> node, Decision decision) {
        record(node, List.of(decision));
    }

    public static void record(TreeNode<?> node, Collection<Decision> decisions) {
        if (decisions.isEmpty()) {
            return;
        }
        Set<Decision> merged = new LinkedHashSet<>(on(node));
        merged.addAll(decisions);
        node.setTagValue(TAG, List.copyOf(merged));
        DecisionExplainer.install();
    }

    /** The decisions recorded on {@code node} itself. */
    public static List<Decision> on(TreeNode<?> node) {
        return optional(node.getTagValue(TAG)).orElse(List.of());
    }

    /** Every decision behind {@code plan} and its subqueries, once each: logical ones first, then physical ones. */
    public static List<Decision> of(SparkPlan plan) {
        List<SparkPlan> operators = Plans.operators(plan);
        Set<Decision> decisions = new LinkedHashSet<>();
        Set<LogicalPlan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (SparkPlan operator : operators) {
            SparkPlan planned = operator instanceof AdaptiveSparkPlanExec adaptive ? adaptive.inputPlan() : operator;
            optional(planned.logicalLink()).ifPresent(link -> collect(link, seen, decisions));
        }
        operators.forEach(operator -> decisions.addAll(on(operator)));
        return List.copyOf(decisions);
    }

    private static void collect(LogicalPlan plan, Set<LogicalPlan> seen, Set<Decision> decisions) {
        if (seen.add(plan)) {
            decisions.addAll(on(plan));
            list(plan.children()).forEach(child -> collect(child, seen, decisions));
        }
    }
}
