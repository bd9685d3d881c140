package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.seqOf;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The same array, in a form in which reading a null element does no harm. See {@link GuardLambdas}. */
public final class ReadableNulls extends JavaExpression {
    private final Expression array;

    public ReadableNulls(Expression array) {
        this.array = array;
    }

    /** Copies only a range of a vector that has a null. Generated code calls it. */
    public static ArrayData of(ArrayData array, DataType elementType) {
        if (!(array instanceof ColumnarArray && hasNull(array))) {
            return array;
        }
        @Nullable Object[] elements = new Object[array.numElements()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = array.isNullAt(i) ? null : array.get(i, elementType);
        }
        return new GenericArrayData(elements);
    }

    private static boolean hasNull(ArrayData array) {
        for (int i = 0, size = array.numElements(); i < size; i++) {
            if (array.isNullAt(i)) {
                return true;
            }
        }
        return false;
    }

    @Override
    protected List<Object> args() {
        return List.of(array);
    }

    @Override
    public Seq<Expression> children() {
        return seqOf(array);
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new ReadableNulls(children.head());
    }

    @Override
    public ArrayType dataType() {
        return (ArrayType) array.dataType();
    }

    @Override
    public boolean nullable() {
        return array.nullable();
    }

    @Override
    public String prettyName() {
        return "readable_nulls";
    }

    @Override
    public @Nullable Object eval(InternalRow input) {
        return array.eval(input) instanceof ArrayData value ? of(value, dataType().elementType()) : null;
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        ExprCode input = array.genCode(context);
        String code = new Code(context)
                .let("Nulls", ReadableNulls.class.getName())
                .let("type", context.addReferenceObj("type", dataType().elementType(), DataType.class.getName()))
                .let("compute", input.code())
                .let("inputIsNull", input.isNull())
                .let("input", input.value())
                .let("isNull", result.isNull())
                .let("value", result.value())
                .of("""
                    $compute
                    boolean $isNull = $inputIsNull;
                    ArrayData $value = $isNull ? null : $Nulls.of($input, $type);
                    """);
        return new ExprCode(Code.block(code), result.isNull(), result.value());
    }
}
