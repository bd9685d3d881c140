package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.core.interval.Nearness;
import dev.bedroll.core.interval.Nearness.Pivot;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.condition.Coordinate;
import dev.bedroll.spark.range.condition.Coordinate.Edge;
import dev.bedroll.spark.range.condition.Inequalities;
import dev.bedroll.spark.range.condition.Inequality;
import dev.bedroll.spark.range.condition.Inequality.Fit;
import dev.bedroll.spark.range.condition.JoinCondition;
import dev.bedroll.spark.range.condition.OverlapCondition;
import dev.bedroll.spark.range.condition.Range;
import dev.bedroll.spark.range.condition.Ranking;
import dev.bedroll.spark.range.match.Goal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/** A join as a search for the first matches of each probe by a {@link Ranking}, within the bounds that it has. */
final class NearestSearch {
    private final Candidate candidate;
    private final JoinCondition condition;
    private final boolean probeIsLeft;
    private final Ranking ranking;
    private final List<Inequality> inequalities;
    private final Optional<Inequality> lower;
    private final Optional<Inequality> upper;

    NearestSearch(Candidate candidate, boolean probeIsLeft, Ranking written) {
        this.candidate = candidate;
        this.condition = candidate.condition;
        this.probeIsLeft = probeIsLeft;
        this.inequalities = new Inequalities(condition.sides(), probeIsLeft, false).of(condition.conjuncts());
        this.lower = bound(written.point(), probeIsLeft);
        this.upper = bound(written.point(), !probeIsLeft);
        // The difference of two equal infinities is NaN, so the first of an order may not be the last point.
        boolean endsAtOrigin = (written.pivot() == Pivot.END ? upper : lower)
                .filter(near ->
                        written.origin() != null && near.operand(probeIsLeft).semanticEquals(written.origin()))
                .isPresent();
        this.ranking = written.isRounded() && endsAtOrigin ? written.around() : written;
    }

    private Optional<Inequality> bound(Expression point, boolean lowIsLeft) {
        return inequalities.stream()
                .filter(one -> one.lowIsLeft() == lowIsLeft
                        && one.operand(!probeIsLeft).semanticEquals(point))
                .min(Comparator.comparing(Inequality::fit));
    }

    /** See {@link Nearness} for the arguments. */
    Optional<LogicalPlan> form(int count, boolean ties, boolean only, AttributeSet wanted) {
        Optional<String> obstacle = candidate.obstacle().or(() -> obstacle(ties, only));
        if (obstacle.isPresent()) {
            return decline(obstacle.get());
        }
        List<Inequality> bounds = Stream.concat(lower.stream(), upper.stream()).toList();
        List<Expression> residual = new ArrayList<>(condition.conjuncts());
        bounds.stream()
                .filter(bound -> ranking.isExact() && bound.settlesConjunct())
                .forEach(bound -> residual.remove(bound.conjunct()));
        Expression point = point(only);
        Range probes = new Range(
                probeIsLeft ? condition.leftKeys() : condition.rightKeys(),
                only ? unlessWithoutOrigin(start()) : start(),
                end(),
                upper.filter(this::isOpen).isPresent());
        Range points = new Range(probeIsLeft ? condition.rightKeys() : condition.leftKeys(), point, point, false);
        Reading reading = Reading.best(
                candidate.join,
                List.of(new OverlapCondition(
                        probeIsLeft ? probes : points,
                        probeIsLeft ? points : probes,
                        residual,
                        condition.conjuncts())));
        Optional<String> objection = candidate.objection(reading);
        if (objection.isPresent()) {
            return decline(objection.get());
        }
        Goal goal = new Goal.Nearest(
                new Nearness(ranking.pivot(), count, ties || !ranking.isExact(), only), goesByCoordinates(bounds));
        return Optional.of(candidate.formed(reading, new Purpose(goal, probeIsLeft, pivot(), List.of()), wanted));
    }

    private Optional<LogicalPlan> decline(String reason) {
        return candidate.declineGoal("the nearest " + Expressions.text(ranking.point()), reason);
    }

    private Optional<String> obstacle(boolean ties, boolean only) {
        Expression origin = ranking.origin();
        boolean isAround = ranking.pivot() == Pivot.INSIDE;
        if (!Expressions.cannotFail(ranking.point())) {
            return Optional.of("it may fail, and would then have no place in the order");
        }
        if (ranking.isRounded() && (ties || !isAround)) {
            return Optional.of("rounded distances may tie where the values do not");
        }
        if (origin != null && ties && origin.nullable() && !isBounded(origin)) {
            return Optional.of("all pairs tie for a row whose own value is null");
        }
        if (!isAround && lower.isEmpty() && upper.isEmpty()) {
            return Optional.of("the condition does not bound it");
        }
        // A search by this order would take long to find those few.
        return only
                        || (lower.isPresent() && upper.isPresent())
                        || OverlapCondition.pairs(inequalities).isEmpty()
                ? Optional.empty()
                : Optional.of("a range on something else leaves few pairs");
    }

    private boolean isBounded(Expression value) {
        return inequalities.stream()
                .anyMatch(one ->
                        one.fit() == Fit.WRITTEN && one.operand(probeIsLeft).semanticEquals(value));
    }

    /** The conjuncts must all be bounds, and one that is not written as such must lie beyond all that it admits. */
    private boolean goesByCoordinates(List<Inequality> bounds) {
        Optional<Inequality> far =
                ranking.pivot() == Pivot.END ? lower : ranking.pivot() == Pivot.START ? upper : Optional.empty();
        return condition.conjuncts().stream()
                .allMatch(conjunct -> bounds.stream()
                        .anyMatch(bound -> bound.conjunct() == conjunct
                                && (bound.fit() == Fit.WRITTEN
                                        || (bound.fit() == Fit.EQUIVALENT
                                                && far.equals(Optional.of(bound))
                                                && inequalities.stream()
                                                                .filter(one -> one.conjunct() == conjunct)
                                                                .count()
                                                        == 1))));
    }

    private boolean isOpen(Inequality bound) {
        return ranking.isExact() && bound.isOpen();
    }

    private Expression start() {
        return lower.map(bound -> isOpen(bound)
                        ? new Coordinate(bound.low(), Edge.OPEN_START)
                        : ranking.onScale(bound.low(), Edge.START))
                .orElse(number(Long.MIN_VALUE));
    }

    /** An as-of join has no match at an unknown distance. */
    private Expression unlessWithoutOrigin(Expression bound) {
        Expression origin = ranking.origin();
        return origin == null ? bound : new If(new IsNull(origin), new Literal(null, bound.dataType()), bound);
    }

    private Expression end() {
        return upper.map(bound -> ranking.onScale(bound.high(), Edge.CLOSED_END))
                .orElse(number(Long.MAX_VALUE));
    }

    /** If nothing bounds the points, a null one is a match too. */
    private Expression point(boolean only) {
        Expression point = ranking.onScale(ranking.point(), Edge.START);
        return lower.isPresent() || upper.isPresent() || only
                ? point
                : new If(
                        new IsNull(ranking.point()),
                        number(Nearness.NULL),
                        new Least(seqOf(new Coordinate(point, Edge.START), number(Nearness.NULL - 1))));
    }

    private List<Expression> pivot() {
        Expression origin = ranking.origin();
        return origin == null || ranking.pivot() != Pivot.INSIDE
                ? List.of()
                : List.of(new Coalesce(
                        seqOf(new Coordinate(ranking.onScale(origin, Edge.START), Edge.START), number(0))));
    }

    private static Expression number(long value) {
        return new Literal(value, DataTypes.LongType);
    }
}
