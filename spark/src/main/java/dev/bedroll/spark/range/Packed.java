package dev.bedroll.spark.range;

import dev.bedroll.spark.plan.Landmark;
import dev.bedroll.spark.plan.PassThroughExec;
import dev.bedroll.spark.plan.PipelineBreakExec;
import dev.bedroll.spark.plan.Stages;
import dev.bedroll.spark.range.exchange.DealExec;
import dev.bedroll.spark.range.exchange.Dealing;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalQueryStage;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/**
 * A side of a {@link RangeJoin}, in blocks. Adaptive execution puts a running stage in the place of its logical
 * operator, so the side's exchange needs one that no other stage has.
 */
public final class Packed extends Landmark {
    public Packed(LogicalPlan child) {
        super(child);
    }

    /** How {@code side} is being shuffled for its join, if adaptive execution has begun to. */
    static Optional<Dealing> dealing(LogicalPlan side) {
        return side instanceof LogicalQueryStage stage && stage.physicalPlan() instanceof ShuffleQueryStageExec shuffle
                ? DealExec.of(shuffle).map(deal -> deal.dealing)
                : Optional.empty();
    }

    /** The rows of {@code side} before they are packed. Its running stage counts blocks, and would pass for tiny. */
    static LogicalPlan rowsOf(LogicalPlan side) {
        LogicalPlan planned = dealing(side).isPresent() ? Stages.planned(side) : side;
        return planned instanceof Packed packed ? packed.child() : planned;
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
