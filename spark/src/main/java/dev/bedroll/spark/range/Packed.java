package dev.bedroll.spark.range;

import dev.bedroll.spark.plan.Landmark;
import dev.bedroll.spark.plan.PassThroughExec;
import dev.bedroll.spark.plan.PipelineBreakExec;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A side of a {@link RangeJoin}, in blocks. Adaptive execution puts a running stage in the place of its logical
 * operator, so the side's exchange needs one that no other stage has.
 */
public final class Packed extends Landmark {
    public Packed(LogicalPlan child) {
        super(child);
    }

    @Override
    public PassThroughExec physical(SparkPlan input) {
        return new PipelineBreakExec(input);
    }

    @Override
    public List<Object> args() {
        return List.of(child());
    }
}
