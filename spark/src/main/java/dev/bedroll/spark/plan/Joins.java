package dev.bedroll.spark.plan;

import static dev.bedroll.spark.catalyst.Scala.seq;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet$;
import org.apache.spark.sql.catalyst.optimizer.JoinSelectionHelper;
import org.apache.spark.sql.catalyst.optimizer.PushDownLeftSemiAntiJoin$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.internal.SQLConf;

/** What Spark knows of a join before it plans it. */
public final class Joins {
    /** Any of Spark's rules with that trait would do. */
    private static final JoinSelectionHelper SELECTION = PushDownLeftSemiAntiJoin$.MODULE$;

    private Joins() {}

    public static boolean isSmallEnoughToBroadcast(LogicalPlan side) {
        return SELECTION.canBroadcastBySize(side, SQLConf.get());
    }

    public static boolean becomesBroadcastHashJoin(Join join) {
        return SELECTION.canPlanAsBroadcastHashJoin(join, SQLConf.get());
    }

    /** Whether adaptive execution has begun to broadcast a side. */
    public static boolean hasBroadcastSide(Join join) {
        return join.children()
                .exists(side -> side instanceof LogicalQueryStage stage
                        && stage.physicalPlan() instanceof BroadcastQueryStageExec);
    }

    /**
     * Whether each row of some side must meet all its matches in one task. MERGE asks that of its target, to notice a
     * row that matches twice.
     */
    public static boolean forbidsReplication(Join join) {
        return SELECTION.hintToNotBroadcastAndReplicate(join.hint());
    }

    /** As the result of a GROUP BY has. It says false where the plan does not tell. */
    public static boolean hasOneRowPerKey(LogicalPlan side, List<Expression> keys) {
        ExpressionSet all = ExpressionSet$.MODULE$.apply(seq(keys));
        return Stages.planned(side).distinctKeys().exists(unique -> unique.subsetOf(all));
    }
}
