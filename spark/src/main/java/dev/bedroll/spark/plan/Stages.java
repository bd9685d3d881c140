package dev.bedroll.spark.plan;

import static dev.bedroll.spark.catalyst.Scala.list;
import static java.util.stream.Collectors.joining;

import dev.bedroll.spark.catalyst.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalQueryStage;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;

/** A stage is the part of a physical plan between exchanges. */
public final class Stages {
    private Stages() {}

    /** Whether {@code operator} delivers the output of another stage. */
    public static boolean isInput(SparkPlan operator) {
        return operator instanceof Exchange
                || operator instanceof ReusedExchangeExec
                || operator instanceof ExchangeQueryStageExec;
    }

    public static boolean isBroadcast(SparkPlan operator) {
        return isInput(operator) && operator.outputPartitioning() instanceof BroadcastPartitioning;
    }

    /** The operators from {@code top} down to its stage's inputs, those included, parents first. */
    public static List<SparkPlan> operators(SparkPlan top) {
        List<SparkPlan> operators = new ArrayList<>();
        Deque<SparkPlan> pending = new ArrayDeque<>(List.of(top));
        while (!pending.isEmpty()) {
            SparkPlan operator = pending.removeFirst();
            operators.add(operator);
            if (!isInput(operator)) {
                pending.addAll(list(operator.children()));
            }
        }
        return operators;
    }

    /** Applies {@code rule} to the top operator of each stage that is not yet running, later stages last. */
    public static SparkPlan transform(SparkPlan plan, UnaryOperator<SparkPlan> rule) {
        return rule.apply(
                Trees.transformUp(plan, node -> node instanceof Exchange ? node.mapChildren(rule::apply) : node));
    }

    /**
     * Applies {@code change} to each operator, children first, except below a broadcast. That part is given to {@code
     * rule} as a whole plan: dynamic partition pruning plans it apart too, and is dropped unless the two come out
     * equal.
     */
    public static SparkPlan transformApart(
            SparkPlan plan, UnaryOperator<SparkPlan> rule, UnaryOperator<SparkPlan> change) {
        if (plan instanceof BroadcastExchangeExec) {
            return plan.mapChildren(rule::apply);
        }
        return change.apply(plan.mapChildren(child -> transformApart(child, rule, change)));
    }

    /** Whether every operator gets the distribution and the order that it needs. */
    public static boolean isValid(SparkPlan plan) {
        return ValidateRequirements.validate(plan, UnspecifiedDistribution$.MODULE$);
    }

    /** The stage with some of its inputs replaced. */
    public static SparkPlan replaceInputs(SparkPlan top, IdentityHashMap<SparkPlan, SparkPlan> replacements) {
        return isInput(top)
                ? replacements.getOrDefault(top, top)
                : top.mapChildren(child -> replaceInputs(child, replacements));
    }

    /** The operator that adaptive stages have taken the place of, or {@code plan} if it is no stage. */
    public static LogicalPlan planned(LogicalPlan plan) {
        return plan instanceof LogicalQueryStage stage ? planned(stage.logicalPlan()) : plan;
    }

    /** What a decision calls a shuffle. */
    public static String nameOf(SparkPlan exchange) {
        return exchange.outputPartitioning() instanceof Expression keys
                ? list(keys.children()).stream().map(Expressions::text).collect(joining(", ", "the shuffle by ", ""))
                : "the shuffle without keys";
    }
}
