package dev.bedroll.spark.shuffle;

import static dev.bedroll.spark.catalyst.Scala.optional;

import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/**
 * A shuffle that Bedroll sized.
 *
 * @param inherited c
 * @param target p
 * @param upstreamTasks how many tasks write it
 * @param expansion how many times its bytes grow in the stage that reads it
 */
record Boundary(int inherited, int target, int tasks, int upstreamTasks, double expansion) implements Serializable {
    private static final TreeNodeTag<Boundary> TAG = new TreeNodeTag<>("bedroll.boundary");

    /** Of an exchange, or of the adaptive stage that runs one. */
    static Optional<Boundary> of(SparkPlan input) {
        SparkPlan exchange = input instanceof ShuffleQueryStageExec stage ? (SparkPlan) stage.shuffle() : input;
        return optional(exchange.getTagValue(TAG));
    }

    void attachTo(SparkPlan exchange) {
        exchange.setTagValue(TAG, this);
    }

    /** One wave of tasks, each reading exactly one partition. */
    boolean isOptimized() {
        return tasks == target;
    }

    long streams() {
        return (long) upstreamTasks * tasks;
    }

    @Override
    public String toString() {
        return "c=" + inherited + ", p=" + target + ", tasks=" + tasks + (isOptimized() ? " (optimized)" : "")
                + ", streams=" + streams();
    }
}
