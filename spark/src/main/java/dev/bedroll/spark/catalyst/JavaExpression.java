package dev.bedroll.spark.catalyst;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** What a Scala case class would give an expression. */
public abstract class JavaExpression extends Expression implements Serializable {
    /**
     * The arguments of the one public constructor, in order; Spark copies nodes by calling it. Arguments that hold
     * expressions must be Scala collections.
     */
    protected abstract List<Object> args();

    @Override
    public final int productArity() {
        return args().size();
    }

    @Override
    public final Object productElement(int index) {
        return args().get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof JavaExpression that && canEqual(that) && args().equals(that.args());
    }

    @Override
    public final int hashCode() {
        return super.hashCode();
    }
}
