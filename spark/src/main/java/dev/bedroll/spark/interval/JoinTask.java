package dev.bedroll.spark.interval;

import dev.bedroll.core.interval.CostModel;
import dev.bedroll.spark.catalyst.Trees;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * An interval join as it is sent to tasks.
 *
 * @param residual bound to the probe payload followed by the build payload
 * @param maxBuildRows the most rows to hold in memory at once, however much memory there is
 */
record JoinTask(
        JoinKind kind,
        int probeWidth,
        int buildWidth,
        List<Expression> residual,
        CostModel model,
        int maxBuildRows,
        JoinMetrics metrics)
        implements Serializable {
    /** The join that says of each row of one side whether it has a match on the other. */
    JoinTask existence(boolean ofBuildRows) {
        if (!ofBuildRows) {
            return new JoinTask(JoinKind.EXISTENCE, probeWidth, buildWidth, residual, model, maxBuildRows, metrics);
        }
        List<Expression> mirrored = residual.stream()
                .map(condition -> Trees.transformUp(
                        condition,
                        node -> node instanceof BoundReference column
                                ? new BoundReference(
                                        (column.ordinal() + buildWidth) % (probeWidth + buildWidth),
                                        column.dataType(),
                                        column.nullable())
                                : node))
                .toList();
        return new JoinTask(JoinKind.EXISTENCE, buildWidth, probeWidth, mirrored, model, maxBuildRows, metrics);
    }
}
