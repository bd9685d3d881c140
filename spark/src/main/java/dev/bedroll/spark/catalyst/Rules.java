package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.seqOf;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadRule;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/** Turns plain functions into Catalyst rules. */
public final class Rules {
    private static final TreeNodeTag<Boolean> PREPARED = new TreeNodeTag<>("bedroll.prepared");

    private Rules() {}

    /** Marks a plan that adaptive execution has prepared, so that its stages are not prepared again one by one. */
    public static Rule<SparkPlan> markPrepared() {
        return of(plan -> {
            Trees.nodes(plan).forEach(operator -> operator.setTagValue(PREPARED, true));
            return plan;
        });
    }

    /**
     * Runs rewrites around the step in which Spark converts batches to rows: {@code before} on each plan that is not
     * {@link #markPrepared}, and {@code after} on each plan or adaptive stage.
     */
    public static ColumnarRule aroundTransitions(
            List<UnaryOperator<SparkPlan>> before, List<UnaryOperator<SparkPlan>> after) {
        return new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return of(plan -> {
                    if (Trees.exists(
                            plan, operator -> operator.getTagValue(PREPARED).isDefined())) {
                        return plan;
                    }
                    return applyAll(before, plan);
                });
            }

            @Override
            public Rule<SparkPlan> postColumnarTransitions() {
                return of(plan -> applyAll(after, plan));
            }
        };
    }

    private static SparkPlan applyAll(List<UnaryOperator<SparkPlan>> rewrites, SparkPlan plan) {
        SparkPlan rewritten = plan;
        for (UnaryOperator<SparkPlan> rewrite : rewrites) {
            rewritten = rewrite.apply(rewritten);
        }
        return rewritten;
    }

    /** A rule that Spark's logs and its {@code excludedRules} settings know by the class name of {@code rewrite}. */
    public static <T extends TreeNode<?>> Rule<T> of(UnaryOperator<T> rewrite) {
        return new Named<>(rewrite);
    }

    /** A rule on a stage's shuffle reads. Spark discards its result if that breaks a required distribution. */
    public static Rule<SparkPlan> onShuffleReads(UnaryOperator<SparkPlan> rewrite) {
        final class ReadRule extends Named<SparkPlan> implements AQEShuffleReadRule {
            ReadRule() {
                super(rewrite);
            }

            @Override
            public Seq<ShuffleOrigin> supportedShuffleOrigins() {
                return seqOf();
            }
        }
        return new ReadRule();
    }

    /**
     * Makes {@code last} run after Spark's own optimizer rules, when writes have their exchanges, subqueries are joins
     * and nothing will be pushed down again. Extensions have no such hook, so the rule returned, which must run before
     * the optimizer, keeps {@code last} among the session's extra optimizations.
     */
    public static Rule<LogicalPlan> installLast(SparkSession session, Rule<LogicalPlan> last) {
        return of(plan -> {
            ExperimentalMethods methods = session.experimental();
            synchronized (methods) {
                if (!methods.extraOptimizations().exists(rule -> rule.ruleName().equals(last.ruleName()))) {
                    methods.extraOptimizations_$eq(Scala.concat(methods.extraOptimizations(), List.of(last)));
                }
            }
            return plan;
        });
    }

    /** Runs {@code action} as if the session had {@code settings}. */
    public static <T> T withSettings(Map<String, String> settings, Supplier<T> action) {
        SQLConf conf = SQLConf.get().clone();
        settings.forEach(conf::setConfString);
        return SQLConf.withExistingConf(conf, action::get);
    }

    private static class Named<T extends TreeNode<?>> extends Rule<T> {
        private final UnaryOperator<T> rewrite;

        Named(UnaryOperator<T> rewrite) {
            this.rewrite = rewrite;
        }

        @Override
        public String ruleName() {
            return rewrite.getClass().getName();
        }

        @Override
        public T apply(T plan) {
            return rewrite.apply(plan);
        }
    }
}
