package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.catalyst.BinaryExec;
import dev.bedroll.spark.catalyst.Code;
import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.PipelineBreakExec;
import dev.bedroll.spark.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * An inner join of overlapping ranges, with the build side broadcast. Its probe side is a {@link PipelineBreakExec}.
 */
public final class IntervalJoinExec extends BinaryExec implements CodegenSupport {
    private static final String OUTPUT_ROWS = "numOutputRows";

    private final Seq<Expression> leftRange;
    private final boolean leftOpen;
    private final Seq<Expression> rightRange;
    private final boolean rightOpen;
    private final Seq<Expression> residual;
    private final boolean buildIsLeft;
    private @Nullable CodegenSupport parent;

    public IntervalJoinExec(
            Seq<Expression> leftRange,
            boolean leftOpen,
            Seq<Expression> rightRange,
            boolean rightOpen,
            Seq<Expression> residual,
            boolean buildIsLeft,
            SparkPlan left,
            SparkPlan right) {
        super(left, right);
        this.leftRange = leftRange;
        this.leftOpen = leftOpen;
        this.rightRange = rightRange;
        this.rightOpen = rightOpen;
        this.residual = residual;
        this.buildIsLeft = buildIsLeft;
    }

    @Override
    protected List<Object> args() {
        return List.of(leftRange, leftOpen, rightRange, rightOpen, residual, buildIsLeft, left(), right());
    }

    @Override
    public SparkPlan withNewChildrenInternal(SparkPlan left, SparkPlan right) {
        return new IntervalJoinExec(leftRange, leftOpen, rightRange, rightOpen, residual, buildIsLeft, left, right);
    }

    @Override
    protected Map<String, String> counters() {
        return Map.of(OUTPUT_ROWS, "number of output rows");
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.concat(left().output(), list(right().output()));
    }

    @Override
    public Seq<Distribution> requiredChildDistribution() {
        Distribution broadcast = new BroadcastDistribution(new PackedRows());
        return buildIsLeft
                ? seqOf(broadcast, UnspecifiedDistribution$.MODULE$)
                : seqOf(UnspecifiedDistribution$.MODULE$, broadcast);
    }

    @Override
    public Partitioning outputPartitioning() {
        return probeSide().outputPartitioning();
    }

    private SparkPlan probeSide() {
        return buildIsLeft ? right() : left();
    }

    private JoinTask task() {
        SparkPlan buildSide = buildIsLeft ? left() : right();
        Range left = Range.of(leftRange, leftOpen).bind(left().output());
        Range right = Range.of(rightRange, rightOpen).bind(right().output());
        return new JoinTask(
                buildIsLeft ? right : left,
                probeSide().schema(),
                buildIsLeft ? left : right,
                buildSide.output().size(),
                buildIsLeft,
                list(Expressions.bindAll(residual, output())),
                buildSide.executeBroadcast());
    }

    @Override
    public RDD<InternalRow> doExecute() {
        JoinTask task = task();
        Seq<Expression> columns = Expressions.bindAll(output(), output());
        SQLMetric outputRows = longMetric(OUTPUT_ROWS);
        return probeSide()
                .execute()
                .toJavaRDD()
                .mapPartitionsWithIndex(
                        (partition, rows) -> new JoinedRows(
                                task.open(CollectionConverters.asScala(rows), partition), columns, outputRows),
                        true)
                .rdd();
    }

    @Override
    public @Nullable CodegenSupport parent() {
        return parent;
    }

    @Override
    public void parent_$eq(CodegenSupport parent) {
        this.parent = parent;
    }

    @Override
    public Seq<RDD<InternalRow>> inputRDDs() {
        return seqOf(probeSide().execute());
    }

    @Override
    public boolean needCopyResult() {
        return false;
    }

    @Override
    public boolean canCheckLimitNotReached() {
        return true;
    }

    @Override
    public String doProduce(CodegenContext context) {
        Code code = new Code(context)
                .let("task", context.addReferenceObj("task", task(), JoinTask.class.getName()))
                .field("input", "scala.collection.Iterator", "inputs[0]")
                .field("joiner", Joiner.class.getName());
        List<ExprCode> columns = new ArrayList<>(read(context, left().output(), code.of("$left")));
        columns.addAll(read(context, right().output(), code.of("$right")));
        return code.let("wanted", limitNotReachedCond())
                .let("outputRows", metricTerm(context, OUTPUT_ROWS))
                .let("consume", consume(context, seq(columns), null))
                .of("""
                    if ($joiner == null) $joiner = $task.open($input, partitionIndex);
                    while ($wanted $joiner.advance()) {
                      UnsafeRow $left = $joiner.left();
                      UnsafeRow $right = $joiner.right();
                      $outputRows.add(1);
                      $consume
                      if (shouldStop()) return;
                    }
                    """);
    }

    private static List<ExprCode> read(CodegenContext context, Seq<Attribute> columns, String row) {
        context.currentVars_$eq(null);
        context.INPUT_ROW_$eq(row);
        return list(Expressions.bindAll(columns, columns)).stream()
                .map(column -> column.genCode(context))
                .toList();
    }
}
