package dev.bedroll.spark.range;

import dev.bedroll.spark.catalyst.SparkVersion;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.plan.Chain;
import dev.bedroll.spark.range.exchange.SampledCuts;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Makes a {@link RangeJoin} of a join on ranges, so that it finds its matches without testing every pair.
 *
 * <pre>
 *   Join[a.s &lt; b.e AND b.s &lt; a.e]    ==&gt;    RangeJoin[[a.s, a.e) overlaps [b.s, b.e)]
 * </pre>
 *
 * The operator above the join may want less than all pairs: see {@link NearestJoins} and {@link TotalJoins}. Not for
 * the reasons in {@link Candidate}.
 */
public final class FormRangeJoins implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // A subquery may yet become a join. What is left of it is formed with the outer plan.
        return plan instanceof Subquery ? plan : form(plan, false, new HashMap<>());
    }

    /** From the top down, so that a join learns what the operators above it ask. */
    private static LogicalPlan form(LogicalPlan plan, boolean fileWasAsked, Map<Integer, SampledCuts> cuts) {
        if (!plan.containsPattern(TreePattern.JOIN())
                && !plan.containsPattern(TreePattern.AS_OF_JOIN())
                && !plan.containsPattern(TreePattern.PLAN_EXPRESSION())) {
            return plan;
        }
        boolean fileIsAsked = fileWasAsked || plan.expressions().exists(FormRangeJoins::asksForFile);
        LogicalPlan formed = formAt(plan, fileIsAsked, cuts).orElse(plan);
        LogicalPlan whole = formed.mapChildren(child -> form(child, fileIsAsked, cuts))
                .mapExpressions(root -> inSubqueries(root, cuts));
        return NarrowSides.under(JoinBack.simplified(plan, whole));
    }

    private static Optional<LogicalPlan> formAt(LogicalPlan plan, boolean fileIsAsked, Map<Integer, SampledCuts> cuts) {
        if (plan instanceof Aggregate || plan instanceof WindowGroupLimit) {
            Chain<LogicalPlan> chain = Chain.of(plan.children().head());
            return chain.base() instanceof Join join && chain.filters().isEmpty() && chain.isDeterministic()
                    ? Optional.of(new Candidate(join, fileIsAsked, cuts))
                            .flatMap(candidate -> new NearestJoins(candidate)
                                    .under(plan, chain)
                                    .or(() -> plan instanceof Aggregate aggregate
                                            ? new TotalJoins(candidate, chain).under(aggregate)
                                            : Optional.empty()))
                    : Optional.empty();
        }
        if (plan instanceof Project project) {
            return formJoin(project.child(), project.references(), fileIsAsked, cuts)
                    .map(join -> Trees.withChild(plan, join));
        }
        return formJoin(plan, plan.outputSet(), fileIsAsked, cuts);
    }

    private static Optional<LogicalPlan> formJoin(
            LogicalPlan plan, AttributeSet wanted, boolean fileIsAsked, Map<Integer, SampledCuts> cuts) {
        if (plan instanceof Join join) {
            return new Candidate(join, fileIsAsked, cuts).pairs(wanted);
        }
        return SparkVersion.asOf(plan)
                .flatMap(asOf ->
                        new NearestJoins(new Candidate(asOf.join(), fileIsAsked, cuts)).asOf(plan, asOf, wanted));
    }

    private static Expression inSubqueries(Expression root, Map<Integer, SampledCuts> cuts) {
        return root.containsPattern(TreePattern.PLAN_EXPRESSION())
                ? Trees.transformUp(
                        root,
                        node -> node instanceof SubqueryExpression subquery
                                ? subquery.withNewPlan(form(subquery.plan(), false, cuts))
                                : node)
                : root;
    }

    private static boolean asksForFile(Expression expression) {
        return !expression.deterministic()
                && Trees.exists(
                        expression,
                        node -> node instanceof InputFileName
                                || node instanceof InputFileBlockStart
                                || node instanceof InputFileBlockLength);
    }
}
