package dev.bedroll.spark.range.exec;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;
import static java.util.stream.Collectors.joining;

import dev.bedroll.spark.catalyst.Code;
import dev.bedroll.spark.catalyst.Errors;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.UnaryExec;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.plan.PipelineBreakExec;
import dev.bedroll.spark.range.block.BlockWriter;
import dev.bedroll.spark.range.block.DeferredFailure;
import dev.bedroll.spark.range.block.RowPacker;
import dev.bedroll.spark.range.condition.Coordinate;
import dev.bedroll.spark.range.condition.Range;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.collection.immutable.Seq;

/** Turns one side of a join into {@link Block}s, each a row of one column, within the loop that makes its rows. */
public final class PackIntervalsExec extends UnaryExec implements CodegenSupport {
    public final Seq<Expression> keys;
    public final Coordinate start;
    public final Coordinate end;
    private final Seq<Expression> payload;
    public final boolean keepsAll;
    private final boolean defersFailures;
    private final Attribute block;

    // The names that doProduce gave, for doConsume.
    private String writer = "";
    private String emit = "";

    /** With {@code keepsAll}, rows that can match nothing are packed too. See also {@link DeferredFailure}. */
    public PackIntervalsExec(
            Seq<Expression> keys,
            Expression start,
            Expression end,
            Seq<Expression> payload,
            boolean keepsAll,
            boolean defersFailures,
            Attribute block,
            SparkPlan child) {
        super(child);
        this.keys = keys;
        this.start = (Coordinate) start;
        this.end = (Coordinate) end;
        this.payload = payload;
        this.keepsAll = keepsAll;
        this.defersFailures = defersFailures;
        this.block = block;
    }

    /** The operator under a {@link PipelineBreakExec}, as the join pulls its blocks. */
    public static SparkPlan over(
            SparkPlan input,
            Range range,
            List<? extends Expression> payload,
            boolean keepsAll,
            boolean defersFailures) {
        Attribute block = Expressions.newAttribute("block", DataTypes.BinaryType, false);
        return new PipelineBreakExec(new PackIntervalsExec(
                seq(range.binaryKeys()),
                range.first(),
                range.last(),
                seq(payload),
                keepsAll,
                defersFailures,
                block,
                input));
    }

    /** The side of a join under {@code top}, with the same payloads but without keys or bounds to compute. */
    static SparkPlan matchingNothing(SparkPlan top) {
        if (!(top instanceof PackIntervalsExec pack)) {
            return top.mapChildren(PackIntervalsExec::matchingNothing);
        }
        Expression unknown = new Coordinate(new Literal(null, DataTypes.LongType), Coordinate.Edge.START);
        return new PackIntervalsExec(
                seqOf(), unknown, unknown, pack.payload, pack.keepsAll, pack.defersFailures, pack.block, pack.child());
    }

    @Override
    public List<Object> args() {
        return List.of(keys, start, end, payload, keepsAll, defersFailures, block, child());
    }

    @Override
    public List<Object> shownArgs() {
        return List.of(keys, seqOf(start.child(), end.child()), payload);
    }

    @Override
    public Seq<Attribute> output() {
        return seqOf(block);
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    /** That of the rows inside the blocks. */
    @Override
    public Partitioning outputPartitioning() {
        return child().outputPartitioning();
    }

    private RowPacker packer() {
        List<Attribute> input = list(child().output());
        return new RowPacker(
                Expressions.bindAll(list(keys), input),
                Expressions.bind(start, input),
                Expressions.bind(end, input),
                Expressions.bindAll(list(payload), input),
                keepsAll);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        RowPacker packer = packer();
        return child().execute()
                .toJavaRDD()
                .mapPartitions(packer::pack)
                .<InternalRow>map(packed -> new GenericInternalRow(new Object[] {packed}))
                .rdd();
    }

    @Override
    public Seq<RDD<InternalRow>> inputRDDs() {
        return ((CodegenSupport) child()).inputRDDs();
    }

    /** The payload's columns are computed in {@link #doConsume}, where their failures can be caught. */
    @Override
    public AttributeSet usedInputs() {
        List<Expression> read = list(Scala.concat(keys, List.of(start, end)));
        list(payload).stream().filter(column -> !(column instanceof Attribute)).forEach(read::add);
        return Expressions.references(read);
    }

    @Override
    public boolean needCopyResult() {
        return false;
    }

    @Override
    public String doProduce(CodegenContext context) {
        Code code = new Code(context)
                .let("Writer", BlockWriter.class.getName())
                .field("writer", BlockWriter.class.getName(), "new $Writer()");
        writer = code.of("$writer");
        // Only the join reads this row, so the block need not be copied into an UnsafeRow and out again.
        emit = code.let("Row", GenericInternalRow.class.getName())
                .let("consume", consume(context, null, code.of("$row")))
                .function("emit", "InternalRow $row = new $Row(new Object[] {$writer.finish()}); $consume");
        // The input's loop returns both when a block is out and when it has no more rows.
        String fill = code.let("produce", ((CodegenSupport) child()).produce(context, this))
                .function("fill", "$produce");
        // The rows before a failure go out first, as they may be enough for a LIMIT.
        return code.field("failure", "Exception")
                .let("Errors", Errors.class.getName())
                .let("callFill", fill)
                .let("callEmit", emit)
                .of("""
                    try {
                      if ($failure == null) $callFill
                    } catch (Exception $caught) {
                      $failure = $caught;
                    }
                    if (!shouldStop() && !$writer.isEmpty()) $callEmit
                    if (!shouldStop() && $failure != null) throw $Errors.rethrow($failure);
                    """);
    }

    @Override
    public String doConsume(CodegenContext context, Seq<ExprCode> input, ExprCode row) {
        RowPacker packer = packer();
        boolean isOneString = keys.size() == 1 && keys.head().dataType() instanceof StringType;
        ExprCode key = isOneString
                ? packer.keys().get(0).genCode(context)
                : GenerateUnsafeProjection.createCode(context, seq(packer.keys()), false);
        ExprCode first = packer.start().genCode(context);
        ExprCode last = packer.end().genCode(context);
        ExprCode columns = GenerateUnsafeProjection.createCode(context, seq(packer.payload()), false);
        return new Code(context)
                .let("writer", writer)
                .let("emit", emit)
                .let(
                        "evaluate",
                        Stream.of(key, first, last)
                                .map(value -> value.code() + "\n")
                                .collect(joining()))
                .let("key", key.value())
                .let("start", first.value())
                .let("end", last.value())
                .let(
                        "isNull",
                        first.isNull() + " || " + last.isNull() + " || "
                                + (isOneString ? key.isNull() : key.value() + ".anyNull()"))
                .let("payload", columns.value())
                .let("keepsAll", keepsAll)
                .let("defers", defersFailures)
                .let("Deferred", DeferredFailure.class.getName())
                .let("computePayload", columns.code())
                .of("""
                    $evaluate
                    boolean $canMatch = !($isNull);
                    if ($canMatch || $keepsAll) {
                      UnsafeRow $row;
                      try {
                        $computePayload
                        $row = $payload;
                      } catch (Exception $failure) {
                        $row = $Deferred.payload($failure, $defers);
                      }
                      if ($canMatch) $writer.add($key, $start, $end, $row);
                      else $writer.addUnmatchable($row);
                    }
                    if ($writer.isFull()) $emit
                    """);
    }
}
