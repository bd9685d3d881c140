package dev.bedroll.spark.pullup;

import dev.bedroll.spark.catalyst.PassThroughExec;
import dev.bedroll.spark.decision.Decision;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** See {@link Cleft}. It is gone before the plan runs. */
public final class CleftExec extends PassThroughExec {
    private final Decision decision;

    public CleftExec(Decision decision, SparkPlan child) {
        super(child);
        this.decision = decision;
    }

    Decision decision() {
        return decision;
    }

    @Override
    protected List<Object> args() {
        return List.of(decision, child());
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan child) {
        return new CleftExec(decision, child);
    }
}
