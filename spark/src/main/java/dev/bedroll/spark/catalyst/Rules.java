package dev.bedroll.spark.catalyst;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;

/** Turns plain functions into Catalyst rules. */
public final class Rules {
    private Rules() {}

    /**
     * Runs rewrites on each physical plan, or adaptive stage, around the step in which Spark converts batches to rows.
     */
    public static ColumnarRule aroundTransitions(
            List<UnaryOperator<SparkPlan>> before, UnaryOperator<SparkPlan> after) {
        return new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return of(plan -> {
                    SparkPlan rewritten = plan;
                    for (UnaryOperator<SparkPlan> rewrite : before) {
                        rewritten = rewrite.apply(rewritten);
                    }
                    return rewritten;
                });
            }

            @Override
            public Rule<SparkPlan> postColumnarTransitions() {
                return of(after);
            }
        };
    }

    /** A rule that Spark's logs and its {@code excludedRules} settings know by the class name of {@code rewrite}. */
    public static <T extends TreeNode<?>> Rule<T> of(UnaryOperator<T> rewrite) {
        return new Rule<>() {
            @Override
            public String ruleName() {
                return rewrite.getClass().getName();
            }

            @Override
            public T apply(T plan) {
                return rewrite.apply(plan);
            }
        };
    }
}
