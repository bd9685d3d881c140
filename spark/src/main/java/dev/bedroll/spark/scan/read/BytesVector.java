package dev.bedroll.spark.scan.read;

import static java.util.Objects.requireNonNull;

import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.parquet.decode.Runs;
import dev.bedroll.parquet.decode.Slices;
import java.util.Arrays;
import java.util.Set;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Strings, which are slices of their pages, and binary values. All uses of a dictionary's entry share one string. */
final class BytesVector extends DecodedVector {
    final Slices values;
    private final Leaf leaf;

    /** Null unless this batch's values are all in the dictionary. */
    private int @Nullable [] ids;

    private @Nullable Slices dictionary;
    private @Nullable UTF8String[] entries = {};
    private int missingEntries;
    private boolean @Nullable [] entryIsKey;

    BytesVector(Place place, Leaf leaf) {
        super(place, leaf);
        this.leaf = leaf;
        this.values = (Slices) leaf.values();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    void readValues(int slots) {
        leaf.read();
        Slices current = values.dictionary();
        ids = current == null ? null : values.ids();
        if (current != null && current != dictionary) {
            dictionary = current;
            entries = new UTF8String[current.size()];
            entryIsKey = null;
            missingEntries = current.size();
        }
        if (current != null && missingEntries > 0 && type instanceof StringType) {
            makeEntries(current, values.ids(), slots);
        }
    }

    /** Ahead of their use, as a call in a query's loop, however rare, keeps the JIT from moving anything out of it. */
    private void makeEntries(Slices all, int[] slotIds, int slots) {
        boolean makesAll = all.size() <= slots;
        for (int i = 0; i < (makesAll ? all.size() : slots); i++) {
            int id = makesAll ? i : slotIds[i];
            if (entries[id] == null) {
                entries[id] = slice(all, id);
                missingEntries--;
            }
        }
    }

    /** A vector is always asked for the same keys. */
    @Override
    boolean find(Set<Object> keys, int slots, Runs found) {
        int[] slotIds = ids;
        if (slotIds == null) {
            Keys.findStrings(keys, values, slots, found);
            return true;
        }
        if (entryIsKey == null) {
            Slices all = requireNonNull(dictionary);
            entryIsKey = new boolean[all.size()];
            for (int id = 0; id < all.size(); id++) {
                entryIsKey[id] = keys.contains(slice(all, id));
            }
        }
        Keys.findIds(entryIsKey, slotIds, slots, found);
        return true;
    }

    static UTF8String slice(Slices slices, int index) {
        return UTF8String.fromBytes(slices.buffer(index), slices.offset(index), slices.length(index));
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        if (isNullAt(row)) {
            return null;
        }
        int[] slotIds = ids;
        return slotIds == null ? slice(values, row) : entries[slotIds[row]];
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        if (isNullAt(row)) {
            return null;
        }
        int offset = values.offset(row);
        return Arrays.copyOfRange(values.buffer(row), offset, offset + values.length(row));
    }
}
