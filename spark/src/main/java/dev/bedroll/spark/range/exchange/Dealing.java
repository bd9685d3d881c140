package dev.bedroll.spark.range.exchange;

import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.match.Pivots;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one side of a join are dealt to the cells of a {@link RangePlan}.
 *
 * @param isPure whether nobody can tell when the side is computed once more
 * @param keepsOrder whether its operators give their rows in one order whenever they get them in one
 * @param pivots null unless the join wants the nearest matches
 */
public record Dealing(
        RangePlan plan,
        boolean isProbe,
        boolean probeIsLeft,
        boolean isPure,
        boolean keepsOrder,
        @Nullable Pivots pivots)
        implements Serializable {
    /** The coordinate that gives a row its home. */
    long home(byte[] block, int record) {
        return pivots != null && isProbe ? pivots.of(block, record) : Block.start(block, record);
    }

    @Override
    public String toString() {
        return plan.toString();
    }
}
