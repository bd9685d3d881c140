package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.core.interval.ByteRanks;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.plan.Joins;
import dev.bedroll.spark.range.condition.Inequalities;
import dev.bedroll.spark.range.condition.JoinCondition;
import dev.bedroll.spark.range.condition.OverlapCondition;
import dev.bedroll.spark.range.condition.Range;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Joins on an OR of ranges, by giving a side one copy of each row for each arm.
 *
 * <pre>
 *   Join[a.x IN r OR a.y IN r]          RangeJoin[a.p IN r AND a.arm is the first that holds]
 *     a                         ==&gt;       Expand[(arm 0, p = x), (arm 1, p = y)]
 *     b                                     a
 *                                         b
 * </pre>
 *
 * A pair comes out once, for the first arm that it satisfies. Not if a side whose unmatched rows matter would be
 * copied: then one range around all arms must do.
 */
final class Branches {
    private static final int MAX_ARMS = 8;

    /** A side's rows, and the range of each. {@code arm} is absent if it is the same in all. */
    private record Side(LogicalPlan rows, Range range, Optional<Attribute> arm) {}

    private Branches() {}

    static Optional<LogicalPlan> of(Candidate candidate, AttributeSet wanted) {
        JoinCondition condition = candidate.condition;
        Inequalities inequalities = new Inequalities(condition.sides(), true, false);
        for (Expression conjunct : condition.conjuncts()) {
            List<Expression> arms = arms(conjunct).toList();
            List<Expression> others = new ArrayList<>(condition.conjuncts());
            others.remove(conjunct);
            if (arms.size() < 2
                    || arms.size() > MAX_ARMS
                    || !OverlapCondition.pairs(inequalities.of(others)).isEmpty()) {
                continue;
            }
            // What the arms have in common, Spark has taken out of them.
            List<OverlapCondition> ranges = arms.stream()
                    .flatMap(arm -> OverlapCondition.pairs(
                                    inequalities.of(Stream.concat(Expressions.conjuncts(arm).stream(), others.stream())
                                            .toList()))
                            .stream()
                            .limit(1))
                    .map(pair -> OverlapCondition.of(condition, pair))
                    .toList();
            if (ranges.size() == arms.size()) {
                return form(candidate, conjunct, arms, ranges, wanted);
            }
        }
        return Optional.empty();
    }

    private static Stream<Expression> arms(Expression test) {
        return test instanceof Or or ? Stream.concat(arms(or.left()), arms(or.right())) : Stream.of(test);
    }

    private static Optional<LogicalPlan> form(
            Candidate candidate,
            Expression or,
            List<Expression> arms,
            List<OverlapCondition> ofArms,
            AttributeSet wanted) {
        Join join = candidate.join;
        Reading first = Reading.best(join, ofArms.subList(0, 1));
        ByteRanks ranks = Reading.ranks(ofArms.get(0), first.left(), first.right());
        List<OverlapCondition> ranges =
                ofArms.stream().map(range -> range.ranked(ranks)).toList();
        Side left =
                side(join.left(), ranges.stream().map(OverlapCondition::left).toList());
        Side right =
                side(join.right(), ranges.stream().map(OverlapCondition::right).toList());
        boolean isInner = join.joinType() instanceof InnerLike;
        boolean keepsRight = join.joinType().equals(RightOuter$.MODULE$);
        boolean mayCopy = isInner
                || (!join.joinType().equals(FullOuter$.MODULE$)
                        && (keepsRight ? right : left).arm().isEmpty());
        Optional<Attribute> arm = left.arm().or(right::arm);
        if (arm.isEmpty()
                || !mayCopy
                || Joins.forbidsReplication(join)
                || candidate.objection(first).isPresent()) {
            return Optional.empty();
        }

        Expression isFirst = Literal.FalseLiteral();
        for (int i = arms.size() - 1; i >= 0; i--) {
            isFirst = new If(arms.get(i), new EqualTo(arm.get(), new Literal(i, DataTypes.IntegerType)), isFirst);
        }
        List<Expression> residual = new ArrayList<>(candidate.condition.conjuncts());
        residual.set(residual.indexOf(or), isFirst);
        boolean pairsArms = left.arm().isPresent() && right.arm().isPresent();
        OverlapCondition condition =
                new OverlapCondition(keyed(left, pairsArms), keyed(right, pairsArms), residual, residual);
        Join kept = KeepDynamicPruning.keep(join);
        List<LogicalPlan> sides =
                List.of(over(left, join.left(), kept.left()), over(right, join.right(), kept.right()));
        LogicalPlan formed = RangeJoin.of(
                (Join) kept.withNewChildren(seq(sides)), condition, Purpose.PAIRS, wanted, candidate.sampledCuts());
        Decisions.record(formed, Decisions.on(kept));
        Decisions.record(
                formed,
                Decision.taken(
                        IntervalJoinExec.FEATURE, Expressions.text(or), "joins on each of " + arms.size() + " ranges"));
        return Optional.of(formed);
    }

    private static LogicalPlan over(Side side, LogicalPlan before, LogicalPlan after) {
        return side.rows() == before ? after : Trees.withChild(side.rows(), after);
    }

    private static Side side(LogicalPlan rows, List<Range> ranges) {
        Range first = ranges.get(0);
        if (ranges.stream().allMatch(first::equals)) {
            return new Side(rows, first, Optional.empty());
        }
        Attribute arm = Expressions.newAttribute("arm", DataTypes.IntegerType, false);
        Attribute start = Expressions.newAttribute("start", DataTypes.LongType, true);
        Attribute end = Expressions.newAttribute("end", DataTypes.LongType, true);
        Expand copies = new Expand(
                seq(IntStream.range(0, ranges.size())
                        .mapToObj(i -> Scala.<Expression>concat(
                                rows.output(),
                                List.of(
                                        new Literal(i, DataTypes.IntegerType),
                                        ranges.get(i).first(),
                                        ranges.get(i).last())))
                        .toList()),
                Scala.concat(rows.output(), List.of(arm, start, end)),
                rows);
        return new Side(copies, new Range(first.keys(), start, end, false), Optional.of(arm));
    }

    private static Range keyed(Side side, boolean byArm) {
        Range range = side.range();
        List<Expression> keys = new ArrayList<>(range.keys());
        side.arm().filter(arm -> byArm).ifPresent(keys::add);
        return new Range(keys, range.start(), range.end(), range.open());
    }
}
