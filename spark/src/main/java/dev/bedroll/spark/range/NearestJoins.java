package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.list;

import com.google.common.collect.Iterables;
import dev.bedroll.core.interval.Nearness.Pivot;
import dev.bedroll.spark.catalyst.AsOf;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.plan.Chain;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.condition.Inequalities;
import dev.bedroll.spark.range.condition.Inequality;
import dev.bedroll.spark.range.condition.Ranking;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;

/**
 * Gives an operator that keeps only the first few pairs of each group no more than the nearest matches of each row.
 *
 * <pre>
 *   Aggregate[by a.id, max_by(b.x, b.t)]          Aggregate[by a.id, max_by(b.x, b.t)]
 *     Join[b.t &lt;= a.t]                     ==&gt;      RangeJoin[the last b.t &lt;= a.t for each a]
 * </pre>
 *
 * All the pairs of one row of a are in one group, so a pair that is not among that row's first is not among the
 * group's. The operator stays, and decides ties and nulls as before. Not if it also counts or sums the pairs.
 */
record NearestJoins(Candidate candidate) {
    /** What an operator keeps of each group: the first {@code count} by {@code order}, and maybe those that tie. */
    private record Firsts(Expression order, boolean ascending, int count, boolean ties) {}

    /** For an aggregate or a window's limit, which reads the join through {@code chain}. */
    Optional<LogicalPlan> under(LogicalPlan operator, Chain<LogicalPlan> chain) {
        for (boolean probeIsLeft : candidate.sidesThatMayProbe()) {
            Groups groups = new Groups(candidate, chain, probeIsLeft);
            Optional<Firsts> firsts = operator instanceof Aggregate aggregate
                    ? firstsOf(aggregate, groups, chain)
                    : firstsOf((WindowGroupLimit) operator, groups, chain);
            Optional<LogicalPlan> formed = firsts.flatMap(wanted -> Ranking.of(
                            wanted.order(), wanted.ascending(), candidate.condition.sides(), probeIsLeft)
                    .flatMap(ranking -> new NearestSearch(candidate, probeIsLeft, ranking)
                            .form(wanted.count(), wanted.ties(), false, usedBy(operator, chain))));
            if (formed.isPresent()) {
                return formed.map(join -> Trees.withChild(operator, chain.over(join)));
            }
        }
        return Optional.empty();
    }

    private AttributeSet usedBy(LogicalPlan operator, Chain<LogicalPlan> chain) {
        if (!chain.links().isEmpty()) {
            return Iterables.getLast(chain.links()).references();
        }
        return operator instanceof Aggregate ? operator.references() : candidate.join.outputSet();
    }

    /** For Spark's own as-of join, which has nothing above it to choose among the matches. */
    Optional<LogicalPlan> asOf(LogicalPlan plan, AsOf asOf, AttributeSet wanted) {
        List<Inequality> directions = new Inequalities(candidate.condition.sides(), true, false)
                .of(Expressions.conjuncts(asOf.match()).subList(0, 1));
        Optional<Ranking> ranking = Ranking.of(asOf.distance(), true, candidate.condition.sides(), true)
                .filter(nearest -> nearest.pivot() == Pivot.INSIDE)
                .or(() -> directions.stream()
                        .filter(direction -> direction.fit() == Inequality.Fit.WRITTEN
                                && candidate
                                        .condition
                                        .sides()
                                        .isOf(direction.conjunct().children().head(), true))
                        .findFirst()
                        .map(direction -> new Ranking(
                                direction.operand(false), null, direction.lowIsLeft() ? Pivot.START : Pivot.END, null)))
                .filter(found -> asOf.time().stream().allMatch(found.point()::semanticEquals)
                        && found.isExact()
                        && !found.isRounded());
        Optional<LogicalPlan> formed =
                ranking.flatMap(found -> new NearestSearch(candidate, true, found).form(1, false, true, wanted));
        if (ranking.isEmpty()) {
            candidate.declineGoal(Expressions.text(asOf.match()), "its order has no exact coordinates");
        }
        Decisions.record(plan, Decisions.on(candidate.join));
        return formed;
    }

    private static Optional<Firsts> firstsOf(WindowGroupLimit limit, Groups groups, Chain<LogicalPlan> chain) {
        if (!groups.holdWholeRows(list(limit.partitionSpec()))
                || (limit.rankLikeFunction() instanceof DenseRank && limit.limit() > 1)
                || limit.orderSpec().isEmpty()) {
            return Optional.empty();
        }
        SortOrder order = limit.orderSpec().head();
        return Optional.of(new Firsts(
                chain.inline(order.child()),
                order.direction().equals(Ascending$.MODULE$),
                limit.limit(),
                limit.orderSpec().size() > 1 || !(limit.rankLikeFunction() instanceof RowNumber)));
    }

    private static Optional<Firsts> firstsOf(Aggregate aggregate, Groups groups, Chain<LogicalPlan> chain) {
        List<Optional<Firsts>> wanted = Groups.functionsOf(aggregate).stream()
                .filter(call -> !groups.ignoresRepeats(call))
                .map(call -> Optional.of(call)
                        .filter(plain -> plain.filter().isEmpty())
                        .flatMap(plain -> firstsOf(plain.aggregateFunction(), chain)))
                .distinct()
                .toList();
        return wanted.size() == 1 && groups.holdWholeRows(list(aggregate.groupingExpressions()))
                ? wanted.get(0)
                : Optional.empty();
    }

    private static Optional<Firsts> firstsOf(AggregateFunction function, Chain<LogicalPlan> chain) {
        boolean ascending = function instanceof Min || function instanceof MinBy;
        if (ascending || function instanceof Max || function instanceof MaxBy) {
            return Optional.of(new Firsts(chain.inline(function.children().last()), ascending, 1, false));
        }
        // Since Spark 4.2, max_by and min_by may take a count. NEAREST is written with them.
        return function.getClass().getName().equals(MaxBy.class.getPackageName() + ".MaxMinByK")
                        && function.children().last().eval(null) instanceof Integer count
                        && count > 0
                ? Trees.argument(function, "reverse")
                        .map(reverse ->
                                new Firsts(chain.inline(function.children().apply(1)), (Boolean) reverse, count, false))
                : Optional.empty();
    }
}
