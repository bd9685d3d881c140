package dev.bedroll.spark.shuffle;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.spark.estimate.Estimate;
import dev.bedroll.spark.estimate.Estimator;
import dev.bedroll.spark.estimate.Rows;
import dev.bedroll.spark.plan.Stages;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;

/**
 * The bytes that the tasks of a stage must handle, uncompressed.
 *
 * @param shuffled what they read
 * @param peak the most that this grows to within the stage
 * @param known false if the bytes rest on guesses, which are mostly too high
 * @param mayBeLow whether a join may make them many times as many
 */
record StageLoad(double shuffled, double peak, boolean known, boolean mayBeLow) {
    private record Load(double bytes, Rows rows) {}

    /** Gives nothing if there is no telling. */
    static Optional<StageLoad> of(InputGroup group, Estimator estimator, InheritedTasks tasks) {
        double shuffled = 0;
        boolean known = true;
        boolean mayBeLow = false;
        for (SparkPlan input : group.inputs()) {
            Load load = written(input.children().head(), estimator, tasks).orElse(null);
            if (load == null || !load.rows().grounded()) {
                return Optional.empty();
            }
            shuffled += load.bytes();
            known &= load.rows().known();
            mayBeLow |= load.rows().mayBeLow();
        }
        double peak = shuffled;
        for (SparkPlan consumer : group.consumers()) {
            boolean multiplies = consumer instanceof GenerateExec
                    || consumer instanceof ExpandExec
                    || consumer instanceof BroadcastNestedLoopJoinExec
                    || consumer instanceof CartesianProductExec;
            if ((multiplies || consumer instanceof ProjectExec)
                    && consumer.logicalLink().isDefined()) {
                Estimate output = estimator.of(consumer.logicalLink().get());
                if (multiplies && !output.rows().grounded()) {
                    return Optional.empty();
                }
                if (output.rows().grounded() && output.bytes() > peak) {
                    peak = output.bytes();
                    known &= output.rows().known();
                }
            }
        }
        return Optional.of(new StageLoad(shuffled, peak, known, mayBeLow));
    }

    double expansion() {
        return shuffled == 0 ? 1 : peak / shuffled;
    }

    private static Optional<Load> written(SparkPlan top, Estimator estimator, InheritedTasks tasks) {
        LogicalPlan link = top.logicalLink().getOrElse(() -> null);
        if (link == null) {
            return top.children().size() == 1 ? written(top.children().head(), estimator, tasks) : Optional.empty();
        }

        // The steps of an aggregate share one logical operator, but each task of an early step has groups of its own.
        if (top instanceof BaseAggregateExec step && Stages.planned(link) instanceof Aggregate aggregate) {
            Estimate input = estimator.of(aggregate.child());
            double rows = input.rows().count();
            boolean collects =
                    step.aggregateBufferAttributes().exists(buffer -> !UnsafeRow.isMutable(buffer.dataType()));
            double groups = input.groups(list(step.groupingExpressions()).stream()
                            .map(key -> (Expression) key.toAttribute())
                            .toList())
                    * tasks.of(top).running();
            double bytes = collects
                    ? input.bytes()
                    : input.bytes(list(top.output())) * Math.min(1, groups / Math.max(1, rows));
            return Optional.of(new Load(bytes, input.rows().atMost(collects ? rows : groups)));
        }
        Estimate output = estimator.of(link);
        return Optional.of(new Load(output.bytes(), output.rows()));
    }
}
