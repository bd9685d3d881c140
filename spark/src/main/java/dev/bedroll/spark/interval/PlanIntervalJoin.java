package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.decision.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalQueryStage;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_HASH$;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_MERGE$;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_REPLICATE_NL$;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/**
 * Plans a join of overlapping ranges so that it finds the overlaps without testing every pair.
 *
 * <pre>
 *   Join[a.s &lt; b.e AND b.s &lt; a.e]    ==&gt;    IntervalJoin[[a.s, a.e) overlaps [b.s, b.e)]
 * </pre>
 *
 * Not for bounds, such as strings, that have no numeric order.
 */
public final class PlanIntervalJoin extends SparkStrategy {
    static final String FEATURE = "interval";

    /** Up to this many rows for a key, a hash join's tests cost less than packing and grouping the rows. */
    private static final double FEW_ROWS_PER_KEY = 8;

    private static final TreeNodeTag<Boolean> FILE_IS_ASKED = new TreeNodeTag<>("bedroll.fileIsAsked");

    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
        if (!Settings.isOn(Settings.INTERVAL)) {
            return seqOf();
        }
        // Planning goes from the top down, so a join learns here what the operators above it ask.
        if (!plan.deterministic() && plan.expressions().exists(PlanIntervalJoin::asksForFile)) {
            Trees.nodes(plan).forEach(node -> node.setTagValue(FILE_IS_ASKED, true));
        }
        if (plan instanceof Project project && project.child() instanceof Join join) {
            return plan(join, project.projectList());
        }
        return plan instanceof Join join ? plan(join, join.output()) : seqOf();
    }

    private static boolean asksForFile(Expression expression) {
        return Trees.exists(
                expression,
                node -> node instanceof InputFileName
                        || node instanceof InputFileBlockStart
                        || node instanceof InputFileBlockLength);
    }

    private static Seq<SparkPlan> plan(Join join, Seq<? extends NamedExpression> columns) {
        OverlapCondition condition = OverlapCondition.of(join).orElse(null);
        if (condition == null) {
            return seqOf();
        }
        JoinSide left =
                new JoinSide("left", join.left(), condition.left(), join.hint().leftHint());
        JoinSide right = new JoinSide(
                "right", join.right(), condition.right(), join.hint().rightHint());
        Optional<String> refusal = obstacle(join, condition).or(() -> objection(left, right));
        if (refusal.isPresent()) {
            Decisions.record(join, Decision.declined(FEATURE, condition.toString(), refusal.get()));
            return seqOf();
        }
        JoinKind kind = JoinKind.of(join.joinType()).orElseThrow();
        IntervalJoinPlanner planner = new IntervalJoinPlanner(join, kind, condition, columns);
        JoinLayout layout = JoinLayout.choose(join.joinType(), kind, left, right, planner.carried());
        SparkPlan exec = planner.plan(layout);
        Decisions.record(
                exec instanceof ProjectExec project ? project.child() : exec,
                Decision.taken(
                        FEATURE, condition.toString(), layout + "; " + left.describe() + "; " + right.describe()));
        return seqOf(exec);
    }

    /** Why the join cannot be an interval join, if it cannot. */
    private static Optional<String> obstacle(Join join, OverlapCondition condition) {
        DataType type = condition.left().start().dataType();
        if (!Coordinate.supports(type)) {
            return Optional.of("bounds of type " + type.simpleString() + " are not numbers or times");
        }
        if (JoinKind.of(join.joinType()).isEmpty() || join.isStreaming()) {
            return Optional.of(join.isStreaming() ? "the query is streaming" : "the join's type is " + join.joinType());
        }
        if (!join.condition().get().deterministic()) {
            return Optional.of("the condition is not deterministic");
        }
        // Spark's optimizer can leave such a join, and its own operators fail on it only once they meet a row.
        if (join.missingInput().nonEmpty()) {
            return Optional.of("the condition reads a column that neither side has");
        }
        if (!condition.left().binaryKeys().forall(key -> UnsafeRowUtils.isBinaryStable(key.dataType()))) {
            return Optional.of("a key cannot be compared by its bytes");
        }
        if (join.getTagValue(FILE_IS_ASKED).isDefined()) {
            return Optional.of("an operator above asks which file is being read");
        }
        return join.children()
                        .exists(side -> side instanceof LogicalQueryStage stage
                                && stage.physicalPlan() instanceof BroadcastQueryStageExec)
                ? Optional.of("Spark has already broadcast one side")
                : Optional.empty();
    }

    /** Why it should not be one, if it should not. */
    private static Optional<String> objection(JoinSide left, JoinSide right) {
        for (JoinSide side : List.of(left, right)) {
            if (Stream.of(SHUFFLE_MERGE$.MODULE$, SHUFFLE_HASH$.MODULE$, SHUFFLE_REPLICATE_NL$.MODULE$)
                    .anyMatch(side::isHinted)) {
                return Optional.of("a hint asks for another join");
            }
        }
        if (left.range.keys().isEmpty() || Settings.INTERVAL_ALGORITHM.get() != Settings.IntervalAlgorithm.AUTO) {
            return Optional.empty();
        }
        // Each row of one side is then tested against only a few of the other.
        for (JoinSide side : List.of(right, left)) {
            double rowsPerKey = side.rowsPerKey();
            if (rowsPerKey <= FEW_ROWS_PER_KEY) {
                return Optional.of("a hash join will do for about " + Numbers.brief(rowsPerKey) + " rows a key on the "
                        + side.name);
            }
        }
        return Optional.empty();
    }
}
