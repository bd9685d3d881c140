package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.seqOf;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A logical operator that passes its input on unchanged, and is there to be found again in the physical plan. */
public abstract class Landmark extends LogicalPlan implements UnaryNode {
    private final LogicalPlan child;

    protected Landmark(LogicalPlan child) {
        this.child = child;
    }

    /** Plans every landmark. */
    public static SparkStrategy strategy() {
        return new SparkStrategy() {
            @Override
            public Seq<SparkPlan> apply(LogicalPlan plan) {
                return plan instanceof Landmark landmark
                        ? seqOf(landmark.physical(planLater(landmark.child)))
                        : seqOf();
            }
        };
    }

    /** The arguments of the one public constructor, in order. Those that hold expressions are Scala collections. */
    protected abstract List<Object> args();

    protected abstract PassThroughExec physical(SparkPlan input);

    @Override
    public final LogicalPlan child() {
        return child;
    }

    @Override
    public final Seq<LogicalPlan> children() {
        return seqOf(child);
    }

    @Override
    public final LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return withNewChildInternal(children.head());
    }

    @Override
    public final Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public final String nodeName() {
        return "Bedroll" + super.nodeName();
    }

    @Override
    public final int productArity() {
        return args().size();
    }

    @Override
    public final Object productElement(int index) {
        return args().get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Landmark that && canEqual(that) && args().equals(that.args());
    }

    @Override
    public final int hashCode() {
        return super.hashCode();
    }
}
