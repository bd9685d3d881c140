package dev.bedroll.spark.prune;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.catalyst.Code;
import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.JavaExpression;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A nested value without some of its fields. A null stays null, and a struct of nulls stays a struct. */
public final class NarrowValue extends JavaExpression {
    private final Expression child;
    private final DataType type;

    /** {@code type} must be the child's type less some fields. */
    public NarrowValue(Expression child, DataType type) {
        this.child = child;
        this.type = type;
    }

    /** {@code value} as a {@code type}, at no cost if it is one already or is a literal. */
    static Expression to(Expression value, DataType type) {
        if (DataType.equalsIgnoreNullability(value.dataType(), type)) {
            return value;
        }
        NarrowValue narrowed = new NarrowValue(value, type);
        return value instanceof Literal ? new Literal(narrowed.eval(InternalRow.empty()), type) : narrowed;
    }

    /** Replaces the columns of {@code plan} by {@code values}, each of which is that column or a narrowing of it. */
    static LogicalPlan project(List<Expression> values, LogicalPlan plan) {
        if (values.stream().allMatch(Attribute.class::isInstance)) {
            return plan;
        }
        List<NamedExpression> columns = list(plan.output());
        for (int i = 0; i < columns.size(); i++) {
            if (values.get(i) instanceof NarrowValue) {
                columns.set(i, Expressions.alias(values.get(i), columns.get(i).name()));
            }
        }
        return new Project(seq(columns), plan);
    }

    Expression child() {
        return child;
    }

    @Override
    protected List<Object> args() {
        return List.of(child, type);
    }

    @Override
    public Seq<Expression> children() {
        return seqOf(child);
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new NarrowValue(children.head(), type);
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public boolean nullable() {
        return child.nullable();
    }

    @Override
    public String prettyName() {
        return "narrow";
    }

    @Override
    public String toString() {
        return "narrow(" + child + " to " + type.simpleString() + ")";
    }

    @Override
    public @Nullable Object eval(InternalRow input) {
        return narrow(child.eval(input), child.dataType(), type);
    }

    static @Nullable Object narrow(@Nullable Object value, DataType from, DataType to) {
        if (value == null || from.equals(to)) {
            return value;
        }
        if (from instanceof StructType wide && to instanceof StructType narrow) {
            InternalRow row = (InternalRow) value;
            int[] ordinals = NestedTypes.ordinals(wide, narrow);
            Object[] fields = new Object[ordinals.length];
            for (int i = 0; i < ordinals.length; i++) {
                DataType fieldType = wide.fields()[ordinals[i]].dataType();
                fields[i] = row.isNullAt(ordinals[i])
                        ? null
                        : narrow(row.get(ordinals[i], fieldType), fieldType, narrow.fields()[i].dataType());
            }
            return new GenericInternalRow(fields);
        }
        if (from instanceof ArrayType wide && to instanceof ArrayType narrow) {
            return narrowEach((ArrayData) value, wide.elementType(), narrow.elementType());
        }
        if (from instanceof MapType wide && to instanceof MapType narrow) {
            MapData map = (MapData) value;
            return new ArrayBasedMapData(
                    narrowEach(map.keyArray(), wide.keyType(), narrow.keyType()),
                    narrowEach(map.valueArray(), wide.valueType(), narrow.valueType()));
        }
        return value;
    }

    private static ArrayData narrowEach(ArrayData array, DataType from, DataType to) {
        if (from.equals(to)) {
            return array;
        }
        Object[] elements = new Object[array.numElements()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = array.isNullAt(i) ? null : narrow(array.get(i, from), from, to);
        }
        return new GenericArrayData(elements);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        ExprCode input = child.genCode(context);
        String code = new Code(context)
                .let("evaluate", input.code())
                .let("inputIsNull", input.isNull())
                .let("narrowed", new NarrowCode(context).narrow(input.value().toString(), child.dataType(), type))
                .let("Type", CodeGenerator.javaType(type))
                .let("isNull", result.isNull())
                .let("value", result.value())
                .of("""
                    $evaluate
                    boolean $isNull = $inputIsNull;
                    $Type $value = null;
                    if (!$isNull) {
                      $value = $narrowed;
                    }
                    """);
        return new ExprCode(Code.block(code), result.isNull(), result.value());
    }
}
