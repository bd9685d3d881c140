package dev.bedroll.spark.unnest;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.spark.unnest.Expansion.Column;
import dev.bedroll.spark.vector.FieldReads;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Has a dictionary unnest give the fields of its elements that are read just above it. See {@link FieldReads}.
 *
 * <pre>
 *   Aggregate[sum(e.a.b)]          Aggregate[sum(x)]
 *     DictionaryUnnest[e]   ==&gt;      DictionaryUnnest[e, e.a.b AS x]
 * </pre>
 */
public final class UnnestFields implements UnaryOperator<SparkPlan>, FieldReads.Provider {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        return FieldReads.in(plan, this);
    }

    @Override
    public List<Attribute> structs(SparkPlan source) {
        return source instanceof DictionaryUnnestExec unnest ? list(unnest.generated) : List.of();
    }

    @Override
    public SparkPlan withFields(SparkPlan source, List<FieldReads.Field> fields) {
        DictionaryUnnestExec unnest = (DictionaryUnnestExec) source;
        Expansion expansion = unnest.expansion;
        List<Column> columns = new ArrayList<>(expansion.columns());
        List<Attribute> generated = list(unnest.generated);
        for (FieldReads.Field field : fields) {
            Column column = columns.get(field.path().get(0));
            for (int ordinal : field.path().subList(1, field.path().size())) {
                column = column.field(ordinal);
            }
            generated.add(columns.size(), field.column());
            columns.add(column);
        }
        SparkPlan wider = unnest.withOutput(
                new Expansion(columns, expansion.outer(), expansion.strict(), expansion.numbered()),
                unnest.parents,
                seq(generated));
        wider.copyTagsFrom(unnest);
        return wider;
    }
}
