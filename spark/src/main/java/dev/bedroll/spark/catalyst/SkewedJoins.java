package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.OptimizeSkewedJoin;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.adaptive.SkewJoinChildWrapper;
import org.apache.spark.sql.execution.exchange.EnsureRequirements;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Runs Spark's skew-join splitting where Spark would not: with other thresholds, and with row-local operators between
 * a join and its shuffles.
 */
public final class SkewedJoins {
    private SkewedJoins() {}

    /** {@code settings} gives, for the top operator of a stage, Spark's settings to split by, or none to leave it. */
    public static SparkPlan split(SparkPlan plan, Function<SparkPlan, Map<String, String>> settings) {
        if (!(Boolean) plan.conf().getConf(SQLConf.SKEW_JOIN_ENABLED())
                || !Trees.exists(plan, ShuffleQueryStageExec.class::isInstance)) {
            return plan;
        }
        SparkPlan split = Stages.transform(plan, stage -> {
            Map<String, String> overrides = settings.apply(stage);
            if (overrides.isEmpty()) {
                return stage;
            }
            SparkPlan candidate = Rules.withSettings(overrides, () -> splitWithin(stage));
            return Stages.isValid(candidate) ? candidate : stage;
        });
        return split == plan || Repartitions.anyDropped(plan) ? plan : split;
    }

    private static SparkPlan splitWithin(SparkPlan plan) {
        if (Stages.isInput(plan)) {
            return plan;
        }
        if (!(plan instanceof ShuffledJoin join) || join.isSkewJoin()) {
            return plan.mapChildren(SkewedJoins::splitWithin);
        }
        List<SparkPlan> sides = list(plan.children());
        List<SparkPlan> shuffles =
                sides.stream().map(SkewedJoins::underRowLocal).toList();
        if (!shuffles.stream().allMatch(ShuffleQueryStageExec.class::isInstance)) {
            return plan.mapChildren(SkewedJoins::splitWithin);
        }
        SparkPlan bare = plan.withNewChildren(seq(shuffles.stream()
                .map(shuffle -> plan instanceof SortMergeJoinExec ? new SortExec(seqOf(), false, shuffle, 0) : shuffle)
                .toList()));
        SparkPlan split = new OptimizeSkewedJoin(new EnsureRequirements(true, Option.empty())).optimizeSkewJoin(bare);
        if (!((ShuffledJoin) split).isSkewJoin()) {
            return plan;
        }
        for (int i = 0; i < sides.size(); i++) {
            SparkPlan read =
                    ((SkewJoinChildWrapper) underRowLocal(split.children().apply(i))).plan();
            sides.set(i, Trees.transformUp(sides.get(i), node -> node instanceof ShuffleQueryStageExec ? read : node));
        }
        return split.withNewChildren(seq(sides));
    }

    private static SparkPlan underRowLocal(SparkPlan plan) {
        boolean isRowLocal = plan instanceof ProjectExec
                || plan instanceof FilterExec
                || plan instanceof GenerateExec
                || plan instanceof SortExec
                || plan instanceof PassThroughExec;
        return isRowLocal ? underRowLocal(plan.children().head()) : plan;
    }
}
