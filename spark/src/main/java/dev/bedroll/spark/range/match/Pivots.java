package dev.bedroll.spark.range.match;

import dev.bedroll.core.interval.Nearness;
import dev.bedroll.spark.range.block.Block;
import java.io.Serializable;

/** Reads the pivots of packed probes, whose payloads have {@code width} columns. */
public record Pivots(Nearness nearness, int width) implements Serializable {
    public long of(byte[] block, int record) {
        return nearness.pivotOf(
                Block.start(block, record),
                Block.end(block, record),
                nearness.pivot() == Nearness.Pivot.INSIDE ? Block.lastColumn(block, record, width) : 0);
    }

    /** Shrinks a probe's interval to what is at least as near as {@code point}. Its pivot stays. */
    void narrow(byte[] block, int record, long point) {
        long pivot = of(block, record);
        long mirrored = pivot + (pivot - point);
        if (point < pivot ? mirrored < pivot : mirrored > pivot) {
            mirrored = point < pivot ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
        Block.setBounds(
                block,
                record,
                Math.max(Block.start(block, record), Math.min(point, mirrored)),
                Math.min(Block.end(block, record), Math.max(point, mirrored)));
    }
}
