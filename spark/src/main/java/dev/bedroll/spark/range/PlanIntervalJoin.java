package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.range.condition.OverlapCondition;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Lays out a {@link RangeJoin}, and again whenever adaptive execution has learnt more about its sides. */
public final class PlanIntervalJoin implements Function<LogicalPlan, Optional<SparkPlan>> {
    @Override
    public Optional<SparkPlan> apply(LogicalPlan plan) {
        if (!(plan instanceof RangeJoin join)) {
            return Optional.empty();
        }
        OverlapCondition condition = join.condition();
        JoinSide left = new JoinSide(
                true, join.left(), condition.left(), optional(join.shape.hint().leftHint()));
        JoinSide right = new JoinSide(
                false,
                join.right(),
                condition.right(),
                optional(join.shape.hint().rightHint()));
        IntervalJoinPlanner planner = new IntervalJoinPlanner(join);
        JoinLayout layout = JoinLayout.choose(join, left, right, planner.carried());
        SparkPlan exec = planner.plan(layout);
        Decisions.record(
                exec instanceof ProjectExec project ? project.child() : exec,
                Decision.taken(
                        IntervalJoinExec.FEATURE,
                        join.shape.description(),
                        layout + "; " + left.describe() + "; " + right.describe()));
        return Optional.of(exec);
    }
}
