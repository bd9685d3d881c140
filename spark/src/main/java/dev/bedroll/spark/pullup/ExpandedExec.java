package dev.bedroll.spark.pullup;

import dev.bedroll.spark.catalyst.PassThroughExec;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.Stages;
import dev.bedroll.spark.decision.Numbers;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** See {@link Expanded}. */
public final class ExpandedExec extends PassThroughExec {
    private final double growth;
    private final Seq<SortOrder> order;

    public ExpandedExec(double growth, Seq<SortOrder> order, SparkPlan child) {
        super(child);
        this.growth = growth;
        this.order = order;
    }

    /** The largest growth of a chain in the stage under {@code top}, or 1. */
    static double growthIn(SparkPlan top) {
        return Stages.operators(top).stream()
                .mapToDouble(operator -> operator instanceof ExpandedExec expanded ? expanded.growth : 1)
                .max()
                .orElse(1);
    }

    /**
     * Scales a limit on a shuffle's compressed bytes to the rows before they grow. Compression hides anything between
     * none and all of the growth, so this takes the geometric mean.
     */
    static long shrink(long bytes, double growth) {
        return Math.max(1, (long) ((double) bytes / Math.sqrt(growth)));
    }

    ExpandedExec with(Seq<SortOrder> newOrder, SparkPlan child) {
        ExpandedExec copy = new ExpandedExec(growth, newOrder, child);
        copy.copyTagsFrom(this);
        return copy;
    }

    @Override
    protected List<Object> args() {
        return List.of(growth, order, child());
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        return Scala.<Object>seqOf(Numbers.brief(growth) + " times", order).iterator();
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan child) {
        return new ExpandedExec(growth, order, child);
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return order;
    }
}
