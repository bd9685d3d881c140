package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.list;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** Looks through physical plans. */
public final class Plans {
    private Plans() {}

    /** Every operator, parents first, also inside adaptive plans, query stages, subqueries and finished commands. */
    public static List<SparkPlan> operators(SparkPlan plan) {
        List<SparkPlan> operators = new ArrayList<>();
        collect(plan, operators);
        return operators;
    }

    private static void collect(SparkPlan plan, List<SparkPlan> operators) {
        operators.add(plan);
        if (plan instanceof AdaptiveSparkPlanExec adaptive) {
            collect(adaptive.executedPlan(), operators);
        } else if (plan instanceof QueryStageExec stage) {
            collect(stage.plan(), operators);
        } else if (plan instanceof CommandResultExec command) {
            collect(command.commandPhysicalPlan(), operators);
        }
        list(plan.children()).forEach(child -> collect(child, operators));
        list(plan.subqueries()).forEach(subquery -> collect(subquery, operators));
    }
}
