package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.core.interval.Algorithm;
import dev.bedroll.core.interval.CostModel;
import dev.bedroll.spark.catalyst.BinaryExec;
import dev.bedroll.spark.catalyst.Code;
import dev.bedroll.spark.catalyst.Plans;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Joins two sides of {@link PackIntervalsExec} blocks: the probe side on the left, the build side on the right. */
public final class IntervalJoinExec extends BinaryExec implements CodegenSupport {
    final JoinSpec spec;
    private final Seq<Expression> residual;
    private final Seq<Attribute> output;
    private final long rowGroupsSkipped;
    private transient @Nullable JavaRDD<Joiner> joiners;

    /** Not the operator's own monitor, which a side's subquery needs while the side waits for it. */
    private final Lock starting = new ReentrantLock();

    /** {@code residual} is bound to the probe payload followed by the build payload. */
    public IntervalJoinExec(
            JoinSpec spec,
            Seq<Expression> residual,
            Seq<Attribute> output,
            long rowGroupsSkipped,
            SparkPlan probe,
            SparkPlan build) {
        super(probe, build);
        this.spec = spec;
        this.residual = residual;
        this.output = output;
        this.rowGroupsSkipped = rowGroupsSkipped;
    }

    @Override
    protected List<Object> args() {
        return List.of(spec, residual, output, rowGroupsSkipped, left(), right());
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        return Scala.<Object>seqOf(spec).iterator();
    }

    @Override
    public SparkPlan withNewChildrenInternal(SparkPlan probe, SparkPlan build) {
        return new IntervalJoinExec(spec, residual, output, rowGroupsSkipped, probe, build);
    }

    /** A copy over sides that skip {@code rowGroups}. */
    IntervalJoinExec skipping(long rowGroups, SparkPlan probe, SparkPlan build) {
        return new IntervalJoinExec(spec, residual, output, rowGroups, probe, build);
    }

    @Override
    protected Map<String, String> counters() {
        return JoinMetrics.LABELS;
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Partitioning outputPartitioning() {
        return spec.broadcasts()
                ? Plans.partitioningOf(outputSet(), left().outputPartitioning())
                : new UnknownPartitioning(spec.partitions());
    }

    private JoinTask task() {
        CostModel model = new CostModel(
                switch (Settings.INTERVAL_ALGORITHM.get()) {
                    case AUTO -> null;
                    case SWEEP -> Algorithm.SWEEP;
                    case BINS -> Algorithm.BINS;
                },
                Settings.TAIL_RATIO_THRESHOLD.get(),
                Settings.CV_THRESHOLD.get());
        return new JoinTask(
                spec.kind(),
                spec.probeWidth(),
                spec.buildWidth(),
                list(residual),
                model,
                conf().sortMergeJoinExecBufferSpillThreshold(),
                new JoinMetrics(new HashMap<>(CollectionConverters.asJava(metrics()))));
    }

    /** Made once, so that a plan that is run again neither broadcasts nor shuffles again. */
    private JavaRDD<Joiner> joiners() {
        starting.lock();
        try {
            joiners = joiners == null ? start() : joiners;
            return joiners;
        } finally {
            starting.unlock();
        }
    }

    private JavaRDD<Joiner> start() {
        SQLMetric skipped = longMetric(JoinMetrics.SKIPPED);
        skipped.set(rowGroupsSkipped);
        SQLMetrics.postDriverMetricUpdates(
                sparkContext(), sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), seqOf(skipped));
        List<JavaRDD<byte[]>> sides = List.of(blocks(left()), blocks(right()));
        if (spec.broadcasts()) {
            return Distributions.broadcast(sides.get(0), sides.get(1), task());
        }
        // Older versions of Spark would add a sample's rows to the metrics that a user observes.
        List<JavaRDD<byte[]>> sampled = IntStream.of(0, 1)
                .filter(side -> !Trees.exists(children().apply(side), CollectMetricsExec.class::isInstance))
                .mapToObj(sides::get)
                .toList();
        return Distributions.byRange(sides.get(0), sides.get(1), sampled, spec, task());
    }

    private static JavaRDD<byte[]> blocks(SparkPlan side) {
        return side.execute().toJavaRDD().map(row -> row.getBinary(0));
    }

    private List<Expression> columns() {
        return IntStream.range(0, output.size())
                .<Expression>mapToObj(i -> new BoundReference(
                        spec.columns().get(i),
                        output.apply(i).dataType(),
                        output.apply(i).nullable()))
                .toList();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        JoinTask task = task();
        Seq<Expression> columns = seq(columns());
        return joiners()
                .<InternalRow>flatMap(joiner -> new JoinedRows(joiner, task, columns))
                .rdd();
    }

    /** Generated code takes its input as an iterator of anything. */
    @Override
    @SuppressWarnings("unchecked")
    public Seq<RDD<InternalRow>> inputRDDs() {
        return seqOf((RDD<InternalRow>) (RDD<?>) joiners().rdd());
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
                .let("Joiner", Joiner.class.getName())
                .field("input", "scala.collection.Iterator", "inputs[0]")
                .field("joiner", Joiner.class.getName());
        List<ExprCode> values = new ArrayList<>();
        for (Expression column : columns()) {
            values.add(read(context, code, (BoundReference) column));
        }
        return code.let("wanted", limitNotReachedCond())
                .let("outputRows", metricTerm(context, JoinMetrics.OUTPUT_ROWS))
                .let("matched", spec.kind() == JoinKind.EXISTENCE ? code.of("$joiner.matched()") : "false")
                .let("consume", consume(context, seq(values), null))
                .of("""
                    if ($joiner == null) $joiner = ($Joiner) $input.next();
                    UnsafeRow $probe = $joiner.probe();
                    UnsafeRow $build = $joiner.build();
                    while ($wanted $joiner.advance()) {
                      boolean $exists = $matched;
                      $outputRows.add(1);
                      $consume
                      if (shouldStop()) return;
                    }
                    """);
    }

    private ExprCode read(CodegenContext context, Code code, BoundReference column) {
        int inBuild = column.ordinal() - spec.probeWidth();
        if (inBuild == spec.buildWidth()) {
            return ExprCode.forNonNullValue(JavaCode$.MODULE$.variable(code.of("$exists"), DataTypes.BooleanType));
        }
        context.currentVars_$eq(null);
        context.INPUT_ROW_$eq(code.of(inBuild < 0 ? "$probe" : "$build"));
        return new BoundReference(inBuild < 0 ? column.ordinal() : inBuild, column.dataType(), column.nullable())
                .genCode(context);
    }
}
