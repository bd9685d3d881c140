package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Ints;
import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.parquet.decode.Runs;
import java.util.Arrays;
import java.util.Set;

/** Values that are stored in 32 bits, and are read as they are stored. */
final class IntVector extends DecodedVector {
    private final Leaf leaf;
    private int[] values = {};

    IntVector(Place place, Leaf leaf) {
        super(place, leaf);
        this.leaf = leaf;
    }

    @Override
    void readValues(int slots) {
        leaf.read();
        values = ((Ints) leaf.values()).array();
    }

    @Override
    boolean find(Set<Object> keys, int slots, Runs found) {
        return Keys.findNumbers(keys, this::getInt, slots, found);
    }

    @Override
    public int getInt(int row) {
        return values[row];
    }

    @Override
    public int[] getInts(int row, int count) {
        return Arrays.copyOfRange(values, row, row + count);
    }
}
