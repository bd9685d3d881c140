package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.none;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.some;

import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.plan.OpaqueJoin;
import dev.bedroll.spark.range.condition.OverlapCondition;
import dev.bedroll.spark.range.condition.Range;
import dev.bedroll.spark.range.exchange.SampledCuts;
import dev.bedroll.spark.range.match.Goal;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.Seq;

/**
 * A join that will be an interval join. Adaptive execution must not see it as one of Spark's, as it would take the
 * blocks that its exchanges have counted for rows.
 */
public final class RangeJoin extends OpaqueJoin {
    /**
     * What is not an expression.
     *
     * @param probeIsLeft says which side the goal is about. For pairs it means nothing
     */
    public record Shape(
            JoinType type,
            JoinHint hint,
            Goal goal,
            boolean probeIsLeft,
            boolean leftIsOpen,
            boolean rightIsOpen,
            SampledCuts sampled,
            String description) {}

    final Shape shape;
    private final Seq<Expression> leftRange;
    private final Seq<Expression> rightRange;
    private final Seq<Expression> residual;
    private final Seq<Expression> conjuncts;
    private final Seq<Expression> arguments;
    private final Seq<Attribute> wanted;
    private final Seq<Attribute> totals;

    /** A range is its keys and then its two bounds. They lie in sequences, so that Spark can give columns new ids. */
    public RangeJoin(
            Shape shape,
            Seq<Expression> leftRange,
            Seq<Expression> rightRange,
            Seq<Expression> residual,
            Seq<Expression> conjuncts,
            Seq<Expression> arguments,
            Seq<Attribute> wanted,
            Seq<Attribute> totals,
            LogicalPlan left,
            LogicalPlan right) {
        super(left, right);
        this.shape = shape;
        this.leftRange = leftRange;
        this.rightRange = rightRange;
        this.residual = residual;
        this.conjuncts = conjuncts;
        this.arguments = arguments;
        this.wanted = wanted;
        this.totals = totals;
    }

    /** Of the join's columns, it gives those that are {@code wanted}. */
    static RangeJoin of(
            Join join, OverlapCondition condition, Purpose purpose, AttributeSet wanted, SampledCuts sampled) {
        return new RangeJoin(
                new Shape(
                        join.joinType(),
                        join.hint(),
                        purpose.goal(),
                        purpose.probeIsLeft(),
                        condition.left().open(),
                        condition.right().open(),
                        sampled,
                        purpose.describe(condition, join.left().outputSet())),
                seq(condition.left().expressions().toList()),
                seq(condition.right().expressions().toList()),
                seq(condition.residual()),
                seq(condition.conjuncts()),
                seq(purpose.arguments()),
                seq(JoinLayout.payload(join, wanted)),
                seq(purpose.totals()),
                new Packed(join.left()),
                new Packed(join.right()));
    }

    /** The same join of other sides, giving the {@code columns}. */
    LogicalPlan over(LogicalPlan left, LogicalPlan right, AttributeSet columns) {
        Join both = new Join(left, right, shape.type(), none(), shape.hint());
        LogicalPlan join = new RangeJoin(
                shape,
                leftRange,
                rightRange,
                residual,
                conjuncts,
                arguments,
                seq(JoinLayout.payload(both, columns)),
                totals,
                left,
                right);
        join.copyTagsFrom(this);
        return join;
    }

    /** The columns that the condition reads. */
    AttributeSet rangeColumns() {
        return Expressions.references(Stream.of(leftRange, rightRange, conjuncts)
                .flatMap(part -> list(part).stream())
                .toList());
    }

    OverlapCondition condition() {
        return new OverlapCondition(
                range(leftRange, shape.leftIsOpen()),
                range(rightRange, shape.rightIsOpen()),
                list(residual),
                list(conjuncts));
    }

    Purpose purpose() {
        return new Purpose(shape.goal(), shape.probeIsLeft(), list(arguments), list(totals));
    }

    private static Range range(Seq<Expression> parts, boolean open) {
        int keys = parts.size() - 2;
        return new Range(Scala.<Expression>list(parts).subList(0, keys), parts.apply(keys), parts.last(), open);
    }

    @Override
    public boolean givesPairs() {
        return purpose().wantsPairs();
    }

    @Override
    public Join lookalike() {
        return new Join(
                Packed.rowsOf(left()),
                Packed.rowsOf(right()),
                shape.type(),
                leftRange.size() > 2 ? some(new EqualTo(leftRange.head(), rightRange.head())) : none(),
                shape.hint());
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.concat(seq(JoinLayout.payload(lookalike(), AttributeSet.apply(seq(list(wanted))))), list(totals));
    }

    @Override
    public AttributeSet producedAttributes() {
        return Expressions.references(list(output()))
                .filter(column -> !inputSet().contains(column));
    }

    @Override
    public List<Object> args() {
        return List.of(shape, leftRange, rightRange, residual, conjuncts, arguments, wanted, totals, left(), right());
    }

    @Override
    public List<Object> shownArgs() {
        return List.of(shape.type(), shape.description());
    }
}
