package dev.bedroll.spark.catalyst;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/** Turns plain functions into Catalyst rules. */
public final class Rules {
    private Rules() {}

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
