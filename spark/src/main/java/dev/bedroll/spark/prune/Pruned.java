package dev.bedroll.spark.prune;

import static dev.bedroll.spark.catalyst.Scala.list;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * A plan after pruning.
 *
 * @param replaced the output columns that have a new type, and perhaps a new id, by their old ids
 */
record Pruned(LogicalPlan plan, Map<ExprId, Attribute> replaced) {
    /** For a plan whose columns are still in their places. */
    static Pruned of(LogicalPlan before, LogicalPlan after) {
        Map<ExprId, Attribute> replaced = new HashMap<>();
        if (!before.fastEquals(after)) {
            List<Attribute> from = list(before.output());
            List<Attribute> to = list(after.output());
            for (int i = 0; i < from.size(); i++) {
                if (!from.get(i).exprId().equals(to.get(i).exprId())
                        || !from.get(i).dataType().equals(to.get(i).dataType())) {
                    replaced.put(from.get(i).exprId(), to.get(i));
                }
            }
        }
        return new Pruned(after, replaced);
    }
}
