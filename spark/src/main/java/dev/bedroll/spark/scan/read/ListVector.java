package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Ints;
import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.parquet.decode.Nesting;
import dev.bedroll.parquet.decode.Runs;
import dev.bedroll.spark.vector.RangeVector;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** Arrays or maps, each a range of the vector of all elements. It leaves out the elements that are not picked. */
final class ListVector extends DecodedVector implements RangeVector {
    /** Reading a run costs about as much as reading this many elements. */
    private static final int ELEMENTS_FOR_A_RUN = 6;

    final DecodedVector elements;
    private final Leaf leaf;
    private final List<Leaf> leaves;
    private final Pick pick;
    private final LongConsumer skipped;
    private final Ints offsets = new Ints();
    private final Runs picked = new Runs();
    private int[] starts = {};

    /**
     * @param leaves all that are below this list
     * @param skipped told how many elements were left out
     */
    ListVector(Place place, Leaf guide, DecodedVector elements, List<Leaf> leaves, Pick pick, LongConsumer skipped) {
        super(place, guide);
        this.leaf = guide;
        this.elements = elements;
        this.leaves = leaves;
        this.pick = pick;
        this.skipped = skipped;
    }

    /** They also say which lists are empty. */
    @Override
    boolean needsLevels() {
        return true;
    }

    @Override
    void readValues(int slots) {
        leaf.nesting().findOffsets(place.depth(), offsets);
        Nesting.requireSlots(offsets.size() - 1, slots);
        starts = offsets.array();
        int count = starts[slots];
        if (pick.isSome() && findPicked(slots, count) && picked.count() <= count / ELEMENTS_FOR_A_RUN) {
            leaves.stream()
                    .map(Leaf::nesting)
                    .distinct()
                    .forEach(nesting -> nesting.keepSlots(place.depth() + 1, count, picked));
            picked.toPositions(starts, slots + 1);
            skipped.accept(count - picked.total());
        }
        elements.read(starts[slots]);
    }

    private boolean findPicked(int slots, int count) {
        picked.clear();
        if (!pick.isByKey()) {
            for (int slot = 0; slot < slots; slot++) {
                picked.add(starts[slot], Math.min(length(slot), pick.first()));
            }
            return true;
        }
        DecodedVector keys = key(pick);
        keys.read(count);
        return keys.find(pick.keys(), count, picked);
    }

    /** The vector in which {@code byKey} looks. */
    DecodedVector key(Pick byKey) {
        DecodedVector vector = elements;
        for (int ordinal : byKey.path()) {
            vector = (DecodedVector) vector.getChild(ordinal);
        }
        return vector;
    }

    @Override
    public int offset(int row) {
        return starts[row];
    }

    @Override
    public int length(int row) {
        byte[] mask = levels;
        return mask != null && mask[row] <= defined ? 0 : starts[row + 1] - starts[row];
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return type instanceof MapType ? elements.getChild(ordinal) : elements;
    }

    @Override
    public @Nullable ColumnarArray getArray(int row) {
        return isNullAt(row) ? null : new ColumnarArray(elements, starts[row], length(row));
    }

    @Override
    public @Nullable ColumnarMap getMap(int row) {
        return isNullAt(row)
                ? null
                : new ColumnarMap(elements.getChild(0), elements.getChild(1), starts[row], length(row));
    }
}
