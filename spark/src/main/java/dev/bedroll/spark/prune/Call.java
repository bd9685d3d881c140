package dev.bedroll.spark.prune;

import dev.bedroll.core.prune.Need;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.types.DataType;

/** One call of a function, as seen while deciding what it needs of one of its arguments. */
record Call(Expression expression, int argument, Expression argumentValue, Need result, Demand demand) {
    DataType argumentType() {
        return argumentValue.dataType();
    }

    /** What the body of the call's first lambda needs of one of its parameters. */
    Need parameter(int index) {
        LambdaFunction lambda =
                (LambdaFunction) ((HigherOrderFunction) expression).functions().head();
        return demand.of(lambda.arguments().apply(index).exprId());
    }

    /** What is needed of one field of the structs in the result, or of one column that a generator makes. */
    Need column(int ordinal) {
        return result.element().field(ordinal).orElse(Need.SHAPE);
    }
}
