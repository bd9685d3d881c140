package dev.bedroll.spark.scan;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.vector.BatchViewExec;
import dev.bedroll.spark.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/** Hands batches on with the vectors of some struct fields as further columns. */
public final class FieldVectorsExec extends BatchViewExec {
    private final List<List<Integer>> paths;
    private final Seq<Attribute> fields;

    public FieldVectorsExec(List<List<Integer>> paths, Seq<Attribute> fields, SparkPlan child) {
        super(child);
        this.paths = paths;
        this.fields = fields;
    }

    @Override
    public List<Object> args() {
        return List.of(paths, fields, child());
    }

    @Override
    public List<Object> shownArgs() {
        return List.of(fields);
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.concat(child().output(), list(fields));
    }

    @Override
    public AttributeSet producedAttributes() {
        return Expressions.references(list(fields));
    }

    @Override
    protected Function<ColumnarBatch, ColumnarBatch> view() {
        List<List<Integer>> added = paths;
        return batch -> {
            int columns = batch.numCols();
            ColumnVector[] vectors = new ColumnVector[columns + added.size()];
            Arrays.setAll(vectors, i -> i < columns ? batch.column(i) : Vectors.field(batch, added.get(i - columns)));
            return new ColumnarBatch(vectors, batch.numRows());
        };
    }
}
