package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;

import java.util.Arrays;
import org.apache.parquet.column.Encoding;
import org.jspecify.annotations.Nullable;

/** Strings of bytes, which stay where they are in their pages. If all come from a dictionary, only the ids are held. */
public final class Slices extends Values {
    static final int ANY_LENGTH = -1;

    private static final byte[] NO_BYTES = {};

    private final int fixedLength;
    /** Into the dictionary if there is one, else into the buffers. */
    private final Ints ids = new Ints();
    /** An offset in the high half and a length in the low. Empty if there is a dictionary. */
    private final Longs ranges = new Longs();

    /** A place without a value is an empty slice of the first. */
    private byte[][] buffers = {NO_BYTES};

    private int bufferCount;
    private @Nullable Slices dictionary;

    Slices(int fixedLength) {
        this.fixedLength = fixedLength;
    }

    /** What {@link #ids} refer to, if every value is in it. It never changes, and neither do its bytes. */
    public @Nullable Slices dictionary() {
        return dictionary;
    }

    public int[] ids() {
        return ids.array();
    }

    public byte[] buffer(int index) {
        return buffers[dictionary == null ? ids.array()[index] : 0];
    }

    public int offset(int index) {
        return (int) (range(index) >>> Integer.SIZE);
    }

    public int length(int index) {
        return (int) range(index);
    }

    private long range(int index) {
        return dictionary == null ? ranges.array()[index] : dictionary.ranges.array()[ids.array()[index]];
    }

    /** Reads a number of eight bytes, the lowest first, from within a value. */
    public long longAt(int index, int at) {
        return Bytes.longAt(buffer(index), offset(index) + at);
    }

    @Override
    public void clear() {
        super.clear();
        ids.clear();
        ranges.clear();
        Arrays.fill(buffers, 0, bufferCount, NO_BYTES);
        bufferCount = 0;
        dictionary = null;
    }

    /** The parts grow as they are filled. */
    @Override
    void reserve(int capacity) {}

    @Override
    void keep(Runs positions) {
        ids.keep(positions);
        if (dictionary == null) {
            ranges.keep(positions);
        }
        size = positions.total();
    }

    @Override
    Decoder decoder(Encoding encoding, Bytes page) {
        return switch (encoding) {
            case PLAIN ->
                fixedLength == ANY_LENGTH
                        ? new ByteArrays.Plain(page, this)
                        : new FixedWidth(page, 8L * fixedLength, this::addFixed);
            case BYTE_STREAM_SPLIT -> decoder(Encoding.PLAIN, FixedWidth.joinStreams(page, fixedLength));
            case DELTA_LENGTH_BYTE_ARRAY -> new ByteArrays.LengthsFirst(page, this);
            case DELTA_BYTE_ARRAY -> new ByteArrays.Prefixed(page, this);
            default -> throw unsupported(encoding);
        };
    }

    private void addFixed(byte[] data, long bit, int count) {
        int at = extend(data, count);
        for (int i = 0; i < count; i++) {
            set(at + i, (int) (bit >>> 3) + i * fixedLength, fixedLength);
        }
    }

    /** Makes room for {@code count} slices of {@code buffer}, which are then to be {@link #set}. */
    int extend(byte[] buffer, int count) {
        if (dictionary != null) {
            ranges.add(dictionary.ranges, ids.array(), 0, size);
            Arrays.fill(ids.array(), 0, size, 0);
            dictionary = null;
        }
        int at = extend(count);
        ids.extend(count);
        ranges.extend(count);
        Arrays.fill(ids.array(), at, size, idOf(buffer));
        return at;
    }

    private int idOf(byte[] buffer) {
        if (bufferCount == 0 || buffers[bufferCount - 1] != buffer) {
            if (bufferCount == buffers.length) {
                buffers = Arrays.copyOf(buffers, 2 * bufferCount);
            }
            buffers[bufferCount++] = buffer;
        }
        return bufferCount - 1;
    }

    void set(int index, int offset, int length) {
        require(fixedLength == ANY_LENGTH || length == fixedLength, "a value has the wrong length");
        ranges.array()[index] = ((long) offset << Integer.SIZE) | length;
    }

    @Override
    void lookUp(Hybrid encoded, int count, Values entries) {
        Slices source = (Slices) entries;
        if (size == 0) {
            dictionary = source;
        }
        int at = extend(count);
        ids.add(encoded, count);
        source.requireIds(ids.array(), at, size);
        int buffer = idOf(source.buffers[0]);
        if (dictionary == null) {
            ranges.add(source.ranges, ids.array(), at, count);
            Arrays.fill(ids.array(), at, size, buffer);
        }
    }

    @Override
    void spread(byte[] levels, int count, int defined) {
        ids.spread(levels, count, defined);
        if (dictionary == null) {
            ranges.spread(levels, count, defined);
        }
        size = count;
    }
}
