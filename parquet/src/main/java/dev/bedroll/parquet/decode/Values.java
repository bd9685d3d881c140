package dev.bedroll.parquet.decode;

import org.apache.parquet.column.Encoding;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType;

/** A growing list of one leaf's values, which knows how each encoding fills it. */
public abstract sealed class Values permits Ints, Longs, Slices {
    int size;

    /** Takes values off a page, in order. Those that it reads go to the end of the list that made it. */
    interface Decoder {
        void read(int count);

        void skip(int count);
    }

    /** Booleans are 0 or 1, and floating-point numbers are their bits. */
    public static Values of(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> new Ints(true);
            case INT32, FLOAT -> new Ints();
            case INT64, DOUBLE -> new Longs();
            case BINARY -> new Slices(Slices.ANY_LENGTH);
            case INT96 -> new Slices(12);
            case FIXED_LEN_BYTE_ARRAY -> new Slices(type.getTypeLength());
        };
    }

    public final int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /** Makes room for {@code count} more values, and says where they go. Arrays may be replaced. */
    public final int extend(int count) {
        int start = size;
        size = Math.addExact(size, count);
        reserve(size);
        return start;
    }

    abstract void reserve(int capacity);

    /** Gives up all but the values at {@code positions}. */
    abstract void keep(Runs positions);

    final void keep(Runs positions, Object array) {
        size = 0;
        for (int run = 0; run < positions.count(); run++) {
            System.arraycopy(array, (int) positions.start(run), array, size, positions.length(run));
            size += positions.length(run);
        }
    }

    static int grown(int length, int needed) {
        return Math.max(needed, length + (length >> 1));
    }

    /** For any encoding but a dictionary's. */
    abstract Decoder decoder(Encoding encoding, Bytes page);

    /** Adds the values that the next {@code count} of {@code ids} have in a list of the same kind. */
    abstract void lookUp(Hybrid ids, int count, Values dictionary);

    final Decoder decoder(Bytes page, Values dictionary) {
        Hybrid ids = new Hybrid(page, page.readByte());
        return new Decoder() {
            @Override
            public void read(int count) {
                lookUp(ids, count, dictionary);
            }

            @Override
            public void skip(int count) {
                ids.skip(count);
            }
        };
    }

    /** Moves the values apart, to where {@code levels} are at least {@code defined}. The places between hold 0. */
    abstract void spread(byte[] levels, int count, int defined);

    static ParquetDecodingException unsupported(Encoding encoding) {
        return new ParquetDecodingException("A page's encoding, " + encoding + ", does not fit its column");
    }

    /** Without a branch for each id, so that the loop becomes vector instructions. */
    final void requireIds(int[] ids, int from, int to) {
        int last = size - 1;
        int signs = 0;
        for (int i = from; i < to; i++) {
            signs |= ids[i] | (last - ids[i]);
        }
        Bytes.require(signs >= 0, "an id is not in the dictionary");
    }
}
