package dev.bedroll.spark.catalyst;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;

/** What a Scala case class would give a physical operator. Exchange reuse depends on its {@link #equals}. */
public abstract class JavaExec extends SparkPlan {
    private final Map<String, SQLMetric> metrics = new LinkedHashMap<>();
    private @Nullable CodegenSupport parent;

    /**
     * The arguments of the one public constructor, in order; Spark copies nodes by calling it. Arguments that hold
     * expressions must be Scala collections.
     */
    protected abstract List<Object> args();

    /** The metrics that this operator counts: key to label in Spark's UI. */
    protected Map<String, String> counters() {
        return Map.of();
    }

    @Override
    public final synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
        if (metrics.isEmpty()) {
            counters().forEach((key, label) -> metrics.put(key, SQLMetrics.createMetric(sparkContext(), label)));
        }
        return Scala.map(metrics);
    }

    /** With its setter, the field that {@link CodegenSupport} needs of an operator that generates code. */
    public final @Nullable CodegenSupport parent() {
        return parent;
    }

    public final void parent_$eq(CodegenSupport parent) {
        this.parent = parent;
    }

    /** Tells Bedroll's operators from Spark's in a plan. Spark also uses it as a prefix of generated variables. */
    @Override
    public final String nodeName() {
        return "Bedroll" + super.nodeName();
    }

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
        return other instanceof JavaExec that && canEqual(that) && args().equals(that.args());
    }

    @Override
    public final int hashCode() {
        return super.hashCode();
    }
}
