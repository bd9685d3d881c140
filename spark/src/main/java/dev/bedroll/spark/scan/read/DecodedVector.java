package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Ints;
import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.parquet.decode.Nesting;
import dev.bedroll.parquet.decode.Runs;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A field of a Parquet file, as a vector that is filled anew for each batch. It has a value for each slot at the
 * field's depth (see {@link Nesting}), and the definition levels are its null mask.
 */
abstract class DecodedVector extends ColumnVector {
    private static final int UNCOUNTED = -1;

    final Place place;
    /** The leaf, at or below this field, whose levels say where the field is null. Null if the file has none. */
    final @Nullable Leaf guide;

    /** Null if no value is. */
    byte @Nullable [] levels;

    final int defined;
    private byte[] gathered = {};
    private int size;
    private int nulls;

    /**
     * Where a field is in its file's schema.
     *
     * @param depth how many lists are around it
     * @param used the definition level from which a slot is in use, and is not that of an empty list
     * @param defined the level from which the field is not null
     */
    record Place(DataType type, int depth, int used, int defined) {}

    DecodedVector(Place place, @Nullable Leaf guide) {
        super(place.type());
        this.place = place;
        this.guide = guide;
        this.defined = place.defined();
    }

    /** Decodes the entries that the nestings have chosen. They make {@code slots} values. */
    final void read(int slots) {
        size = slots;
        nulls = UNCOUNTED;
        if (guide != null) {
            readLevels(guide);
        }
        readValues(slots);
    }

    abstract void readValues(int slots);

    /** Whether the levels can say anything about a slot that is in use. */
    boolean needsLevels() {
        return defined > place.used();
    }

    private void readLevels(Leaf leaf) {
        Nesting nesting = leaf.nesting();
        levels = needsLevels() ? leaf.definitions() : null;
        if (nesting.depth() == place.depth()) {
            Nesting.requireSlots(nesting.entryCount(), size);
        } else if (levels != null) {
            Ints starts = nesting.slotStarts(place.depth());
            Nesting.requireSlots(starts.size() - 1, size);
            levels = gather(levels, starts.array());
        }
    }

    private byte[] gather(byte[] ofEntries, int[] starts) {
        if (gathered.length < size) {
            gathered = new byte[size + size / 2];
        }
        for (int slot = 0; slot < size; slot++) {
            gathered[slot] = ofEntries[starts[slot]];
        }
        return gathered;
    }

    /** The slots that may hold one of {@code keys}. False if this kind of vector cannot tell. */
    boolean find(Set<Object> keys, int slots, Runs found) {
        return false;
    }

    @Override
    public boolean isNullAt(int row) {
        byte[] mask = levels;
        return mask != null && mask[row] < defined;
    }

    @Override
    public boolean hasNull() {
        return numNulls() > 0;
    }

    @Override
    public int numNulls() {
        if (nulls == UNCOUNTED) {
            nulls = levels == null ? 0 : countBelow(levels, defined) - countBelow(levels, place.used());
        }
        return nulls;
    }

    private int countBelow(byte[] mask, int level) {
        int count = 0;
        for (int slot = 0; slot < size; slot++) {
            count += (mask[slot] - level) >>> 31;
        }
        return count;
    }

    /** Does nothing, as everything is on the heap and is used again. */
    @Override
    public final void close() {}

    // A subclass has the getters of its types. The others give harmless values, on which BlankVector relies.

    @Override
    public boolean getBoolean(int row) {
        return getInt(row) != 0;
    }

    @Override
    public byte getByte(int row) {
        return (byte) getInt(row);
    }

    @Override
    public short getShort(int row) {
        return (short) getInt(row);
    }

    @Override
    public int getInt(int row) {
        return 0;
    }

    @Override
    public long getLong(int row) {
        return getInt(row);
    }

    @Override
    public float getFloat(int row) {
        return Float.intBitsToFloat(getInt(row));
    }

    @Override
    public double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        return isNullAt(row) ? null : Decimal.createUnsafe(getLong(row), precision, scale);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        return isNullAt(row) ? null : UTF8String.EMPTY_UTF8;
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        return isNullAt(row) ? null : new byte[0];
    }

    @Override
    public @Nullable ColumnarArray getArray(int row) {
        return null;
    }

    @Override
    public @Nullable ColumnarMap getMap(int row) {
        return null;
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw new UnsupportedOperationException(type + " has no parts");
    }
}
