package dev.bedroll.spark.range.condition;

import dev.bedroll.core.interval.ByteRanks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * A join condition read as an overlap. Any two inequalities that point opposite ways are one:
 *
 * <pre>
 *   l.a &lt; r.b AND r.c &lt; l.d      is      [l.a, l.d) overlaps [r.c, r.b)
 * </pre>
 *
 * That covers a point in a range (a is d), a band (b and c are expressions) and containment (one range is inverted).
 *
 * @param residual what an overlapping pair must still satisfy, in the order in which it was written
 * @param conjuncts the whole condition but for its keys
 */
public record OverlapCondition(Range left, Range right, List<Expression> residual, List<Expression> conjuncts) {
    private static final int MAX_READINGS = 16;

    /** Two inequalities: the one whose low operand is the left side's, and the one whose is the right's. */
    public record Pair(Inequality leftFirst, Inequality rightFirst) {
        /** How likely the two are to bound one quantity. Any pair gives the right rows. */
        int likelihood() {
            boolean isPoint = leftFirst
                            .low()
                            .references()
                            .equals(rightFirst.high().references())
                    || leftFirst.high().references().equals(rightFirst.low().references());
            return (isPoint ? 16 : 0)
                    + (leftFirst.conjunct() == rightFirst.conjunct() ? 16 : 0)
                    + (leftFirst.isExact() && rightFirst.isExact() ? 1 : 0)
                    + Math.min(Long.BYTES, leftFirst.high().dataType().defaultSize());
        }
    }

    /** The ways to read {@code condition} as an overlap, the likeliest first. */
    public static List<Pair> pairs(JoinCondition condition) {
        List<Pair> pairs = pairs(new Inequalities(condition.sides(), true, false).of(condition.conjuncts()));
        return pairs.isEmpty()
                ? pairs(new Inequalities(condition.sides(), true, true).of(condition.conjuncts()))
                : pairs;
    }

    public static List<Pair> pairs(List<Inequality> inequalities) {
        return inequalities.stream()
                .filter(Inequality::lowIsLeft)
                .flatMap(a -> inequalities.stream()
                        .filter(b -> !b.lowIsLeft() && a.dimension().equals(b.dimension()))
                        .map(b -> new Pair(a, b)))
                .sorted(Comparator.comparingInt(Pair::likelihood).reversed())
                .limit(MAX_READINGS)
                .toList();
    }

    public static OverlapCondition of(JoinCondition condition, Pair pair) {
        Inequality leftFirst = pair.leftFirst();
        Inequality rightFirst = pair.rightFirst();
        List<Expression> residual = new ArrayList<>(condition.conjuncts());
        // The kernel decides alone unless it sees rounded bounds, or stand-ins for bounds that failed.
        if (leftFirst.settlesConjunct() && rightFirst.settlesConjunct()) {
            residual.removeAll(List.of(leftFirst.conjunct(), rightFirst.conjunct()));
        }
        return new OverlapCondition(
                new Range(condition.leftKeys(), leftFirst.low(), rightFirst.high(), rightFirst.isOpen()),
                new Range(condition.rightKeys(), rightFirst.low(), leftFirst.high(), leftFirst.isOpen()),
                residual,
                condition.conjuncts());
    }

    /** See {@link Range#ranked}. */
    public OverlapCondition ranked(ByteRanks ranks) {
        return new OverlapCondition(left.ranked(ranks), right.ranked(ranks), residual, conjuncts);
    }

    @Override
    public String toString() {
        return left + " overlaps " + right;
    }
}
