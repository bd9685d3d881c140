package dev.bedroll.spark.catalyst;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Hands rows on untouched, but ends a stage of generated code, so that the operator above can pull them. */
public final class PipelineBreakExec extends UnaryExec {
    public PipelineBreakExec(SparkPlan child) {
        super(child);
    }

    @Override
    protected List<Object> args() {
        return List.of(child());
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan child) {
        return new PipelineBreakExec(child);
    }

    @Override
    public Seq<Attribute> output() {
        return child().output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return child().outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return child().outputOrdering();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return child().execute();
    }
}
