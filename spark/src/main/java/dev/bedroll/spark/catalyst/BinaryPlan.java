package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.BinaryNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A logical operator with two inputs, written in Java. */
public abstract class BinaryPlan extends LogicalPlan implements BinaryNode, JavaNode {
    private final LogicalPlan left;
    private final LogicalPlan right;

    protected BinaryPlan(LogicalPlan left, LogicalPlan right) {
        this.left = left;
        this.right = right;
    }

    @Override
    public final LogicalPlan left() {
        return left;
    }

    @Override
    public final LogicalPlan right() {
        return right;
    }

    @Override
    public final Seq<LogicalPlan> children() {
        return seqOf(left, right);
    }

    @Override
    public final LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return withNewChildrenInternal(children.head(), children.last());
    }

    @Override
    public final LogicalPlan withNewChildrenInternal(LogicalPlan first, LogicalPlan second) {
        return makeCopy(argsWith(productArity() - 2, List.of(first, second)));
    }

    @Override
    public final String nodeName() {
        return "Bedroll" + super.nodeName();
    }

    @Override
    public final scala.collection.Iterator<Object> stringArgs() {
        return seq(shownArgs()).iterator();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return isSameAs(other);
    }

    @Override
    public final int hashCode() {
        return super.hashCode();
    }
}
