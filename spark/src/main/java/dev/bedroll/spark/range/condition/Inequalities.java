package dev.bedroll.spark.range.condition;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.condition.Inequality.Fit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;

/**
 * Finds the {@link Inequality inequalities} that a condition implies, however it is spelt.
 *
 * @param offsetsGoLeft the side that gets the constant of {@code a - b < 5}, so that the other stays a point
 * @param loosely whether to give up some precision so that more dimensions agree: all numbers are then doubles, and a
 *     timestamp's date or second stands for the timestamp
 */
public record Inequalities(Sides sides, boolean offsetsGoLeft, boolean loosely) {
    /** Of one conjunct, as they multiply through OR, {@code greatest} and {@code least}. */
    static final int MAX = 16;

    public List<Inequality> of(List<Expression> conjuncts) {
        return conjuncts.stream()
                .flatMap(conjunct -> implied(conjunct).stream()
                        .map(found -> found.from(conjunct, isFollowedClosely(conjunct) ? found.fit() : Fit.IMPLIED)))
                .toList();
    }

    /** A comparison, alone or with an open end. */
    private boolean isFollowedClosely(Expression test) {
        return isOrder(test)
                || (test instanceof Or
                        && test.children().exists(Inequalities::isOrder)
                        && test.children().exists(IsNull.class::isInstance));
    }

    private List<Inequality> implied(Expression test) {
        if (sides.isOneSided(test)) {
            return List.of();
        }
        if (isOrder(test)) {
            return ofComparison((BinaryComparison) test);
        }
        if (test instanceof And) {
            return Expressions.conjuncts(test).stream()
                    .flatMap(conjunct -> implied(conjunct).stream())
                    .toList();
        }
        if (test instanceof Or or) {
            return either(or.left(), or.right());
        }
        if (test instanceof EqualTo equal) {
            return Stream.of(
                            new LessThanOrEqual(equal.left(), equal.right()),
                            new LessThanOrEqual(equal.right(), equal.left()))
                    .flatMap(half -> ofComparison(half).stream())
                    .toList();
        }
        if (test instanceof EqualNullSafe same && same.right().equals(Literal.TrueLiteral())) {
            return implied(same.left());
        }
        if (test instanceof If || (test instanceof CaseWhen && test.children().size() == 3)) {
            List<Expression> parts = list(test.children());
            return either(new And(parts.get(0), parts.get(1)), parts.get(2));
        }
        if (test instanceof Coalesce first && isOrder(first.children().head())) {
            BinaryComparison comparison = (BinaryComparison) first.children().head();
            return either(new Or(comparison, new IsNull(comparison.left())), new IsNull(comparison.right()));
        }
        // What "is not false" comes to.
        return test instanceof Not not
                        && not.child() instanceof EqualNullSafe same
                        && same.right().equals(Literal.FalseLiteral())
                ? implied(new Coalesce(same.children()))
                : List.of();
    }

    private List<Inequality> either(Expression first, Expression second) {
        List<Inequality> firsts = implied(first);
        List<Inequality> seconds = implied(second);
        Stream<Inequality> hulls = firsts.stream()
                .flatMap(a -> seconds.stream()
                        .filter(b ->
                                a.lowIsLeft() == b.lowIsLeft() && a.dimension().equals(b.dimension()))
                        .map(a::or));
        return Stream.of(escapingBy(second, firsts), escapingBy(first, seconds), hulls)
                .flatMap(found -> found)
                .limit(MAX)
                .toList();
    }

    /** The inequalities of one arm of an OR, where something about one side tells that the other arm may hold. */
    private Stream<Inequality> escapingBy(Expression arm, List<Inequality> others) {
        if (arm instanceof Or or && !sides.isOneSided(arm)) {
            return escapingBy(or.right(), escapingBy(or.left(), others).toList());
        }
        return Expressions.conjuncts(arm).stream()
                .filter(test -> sides.isOneSided(test) && test.references().nonEmpty())
                .flatMap(test -> others.stream().map(other -> other.orElse(test, sides.isOf(test, true))));
    }

    private List<Inequality> ofComparison(BinaryComparison comparison) {
        boolean less = comparison instanceof LessThan || comparison instanceof LessThanOrEqual;
        Expression low = less ? comparison.left() : comparison.right();
        Expression high = less ? comparison.right() : comparison.left();
        boolean strict = comparison instanceof LessThan || comparison instanceof GreaterThan;
        return written(comparison, low, high, strict)
                .filter(written -> !loosely)
                .map(List::of)
                .orElseGet(() ->
                        new Differences(new Sums(sides, loosely), offsetsGoLeft).of(comparison, low, high, strict));
    }

    private Optional<Inequality> written(Expression comparison, Expression low, Expression high, boolean strict) {
        boolean lowIsLeft = sides.isOf(low, true);
        return sides.isOf(low, lowIsLeft) && sides.isOf(high, !lowIsLeft) && Coordinate.supports(low.dataType())
                ? Optional.of(new Inequality(
                        comparison, low, high, strict, lowIsLeft, Coordinate.dimensionOf(low.dataType()), Fit.WRITTEN))
                : Optional.empty();
    }

    public static boolean isOrder(Expression test) {
        return test instanceof LessThan
                || test instanceof LessThanOrEqual
                || test instanceof GreaterThan
                || test instanceof GreaterThanOrEqual;
    }
}
