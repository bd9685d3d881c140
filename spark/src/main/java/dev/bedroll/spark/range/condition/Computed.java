package dev.bedroll.spark.range.condition;

import static dev.bedroll.spark.catalyst.Scala.list;
import static java.util.stream.Collectors.joining;

import dev.bedroll.spark.catalyst.Code;
import dev.bedroll.spark.catalyst.JavaExpression;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.jspecify.annotations.Nullable;

/**
 * A function that is null if an argument is. Generated code calls the subclass's public {@link #method} with the
 * arguments unboxed.
 */
public abstract class Computed extends JavaExpression {
    protected Computed(Expression... arguments) {
        super(arguments);
    }

    protected String method() {
        return "apply";
    }

    protected abstract Object applyBoxed(Object[] arguments);

    @Override
    public final boolean nullable() {
        return children().exists(Expression::nullable);
    }

    @Override
    public final @Nullable Object eval(InternalRow input) {
        Object[] arguments = new Object[children().size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = children().apply(i).eval(input);
            if (arguments[i] == null) {
                return null;
            }
        }
        return applyBoxed(arguments);
    }

    @Override
    public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
        List<ExprCode> arguments = list(children()).stream()
                .map(argument -> argument.genCode(context))
                .toList();
        String code = new Code(context)
                .let(
                        "function",
                        context.addReferenceObj("function", this, getClass().getName()))
                .let(
                        "evaluate",
                        arguments.stream().map(one -> one.code() + "\n").collect(joining()))
                .let(
                        "anyIsNull",
                        arguments.stream().map(one -> one.isNull().code()).collect(joining(" || ")))
                .let(
                        "arguments",
                        arguments.stream().map(one -> one.value().code()).collect(joining(", ")))
                .let("type", CodeGenerator.javaType(dataType()))
                .let("nothing", CodeGenerator.defaultValue(dataType(), false))
                .let("method", method())
                .let("isNull", result.isNull())
                .let("value", result.value())
                .of("""
                    $evaluate
                    boolean $isNull = $anyIsNull;
                    $type $value = $isNull ? $nothing : $function.$method($arguments);
                    """);
        return new ExprCode(Code.block(code), result.isNull(), result.value());
    }
}
