package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.parquet.decode.Longs;
import dev.bedroll.parquet.decode.Runs;
import java.util.Arrays;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Values that are stored in 64 bits, or that a conversion turns into at most so many. */
final class LongVector extends DecodedVector {
    private final Leaf leaf;
    private final @Nullable IntToLongFunction conversion;
    private long[] values = {};

    /** {@code conversion} gives the value for a place in the leaf's values. */
    LongVector(Place place, Leaf leaf, @Nullable IntToLongFunction conversion) {
        super(place, leaf);
        this.leaf = leaf;
        this.conversion = conversion;
    }

    /** An unused slot has nothing to convert. */
    @Override
    boolean needsLevels() {
        return conversion != null || super.needsLevels();
    }

    @Override
    void readValues(int slots) {
        leaf.read();
        if (conversion == null) {
            values = ((Longs) leaf.values()).array();
            return;
        }
        if (values.length < slots) {
            values = new long[slots + slots / 2];
        }
        for (int slot = 0; slot < slots; slot++) {
            values[slot] = isNullAt(slot) ? 0 : conversion.applyAsLong(slot);
        }
    }

    /** Whether the values are those that the file's statistics describe. */
    boolean isAsStored() {
        return conversion == null;
    }

    @Override
    boolean find(Set<Object> keys, int slots, Runs found) {
        return Keys.findNumbers(keys, this::getLong, slots, found);
    }

    @Override
    public int getInt(int row) {
        return (int) values[row];
    }

    @Override
    public long getLong(int row) {
        return values[row];
    }

    @Override
    public long[] getLongs(int row, int count) {
        return Arrays.copyOfRange(values, row, row + count);
    }
}
