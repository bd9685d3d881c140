package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.list;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;

/**
 * Tells adaptive execution that the scan of a cache under one of our operators stands for the cached relation alone.
 *
 * <p>Such a scan becomes a stage, which then replaces the logical node that it is linked to. Spark links it to the
 * projection and filter above it. But an unnest may have absorbed those, so that the filter would be lost. And the
 * interval join may have planned a projection that the logical plan lacks, so that the stage would be made for ever.
 */
public final class LinkCachesToRelations implements UnaryOperator<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        link(plan, false);
        return plan;
    }

    private static void link(SparkPlan operator, boolean feedsOurs) {
        if (feedsOurs && operator instanceof InMemoryTableScanExec scan) {
            scan.setTagValue(SparkPlan.LOGICAL_PLAN_TAG(), scan.relation());
        }
        boolean childrenFeedOurs = operator instanceof JavaExec
                || (feedsOurs && (operator instanceof ProjectExec || operator instanceof FilterExec));
        list(operator.children()).forEach(child -> link(child, childrenFeedOurs));
    }
}
