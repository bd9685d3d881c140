package dev.bedroll.spark.footer;

import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Finds what a scan's filters say about its partitions before the query runs. */
final class PartitionFilters {
    private PartitionFilters() {}

    static Seq<Expression> select(List<? extends Expression> filters, StructType partitions, boolean caseSensitive) {
        List<Expression> usable = filters.stream()
                .flatMap(filter -> Expressions.conjuncts(filter).stream())
                .filter(filter -> filter.deterministic() && !filter.containsPattern(TreePattern.PLAN_EXPRESSION()))
                .map(filter -> Trees.transformUp(filter, node -> respell(node, partitions, caseSensitive)))
                .toList();
        return DataSourceUtils.getPartitionFiltersAndDataFilters(partitions, Scala.seq(usable))
                ._1();
    }

    /** A reference is spelt as the query spelt it, but file indexes compare names exactly. */
    private static Expression respell(Expression node, StructType partitions, boolean caseSensitive) {
        if (!caseSensitive && node instanceof AttributeReference column) {
            for (String name : partitions.fieldNames()) {
                if (name.equalsIgnoreCase(column.name())) {
                    return column.withName(name);
                }
            }
        }
        return node;
    }
}
