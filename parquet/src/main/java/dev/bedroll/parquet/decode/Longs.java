package dev.bedroll.parquet.decode;

import java.util.Arrays;
import org.apache.parquet.column.Encoding;

/** Values of 64 bits. */
public final class Longs extends Values {
    private final Ints ids = new Ints();
    private long[] array = {};

    public long[] array() {
        return array;
    }

    @Override
    void reserve(int capacity) {
        if (capacity > array.length) {
            array = Arrays.copyOf(array, grown(array.length, capacity));
        }
    }

    @Override
    void keep(Runs positions) {
        keep(positions, array);
    }

    @Override
    Decoder decoder(Encoding encoding, Bytes page) {
        return switch (encoding) {
            case PLAIN -> new FixedWidth(page, Long.SIZE, this::addPlain);
            case BYTE_STREAM_SPLIT -> decoder(Encoding.PLAIN, FixedWidth.joinStreams(page, Long.BYTES));
            case DELTA_BINARY_PACKED ->
                new Deltas(page).feeding((numbers, from, count) -> {
                    int at = extend(count);
                    System.arraycopy(numbers, from, array, at, count);
                });
            default -> throw unsupported(encoding);
        };
    }

    private void addPlain(byte[] data, long bit, int count) {
        int at = extend(count);
        int start = (int) (bit >>> 3);
        long[] into = array;
        for (int i = 0; i < count; i++) {
            into[at + i] = Bytes.longAt(data, start + i * Long.BYTES);
        }
    }

    @Override
    void lookUp(Hybrid encoded, int count, Values dictionary) {
        ids.clear();
        ids.add(encoded, count);
        dictionary.requireIds(ids.array(), 0, count);
        add((Longs) dictionary, ids.array(), 0, count);
    }

    /** Adds the values of {@code source} at {@code count} positions. */
    void add(Longs source, int[] positions, int from, int count) {
        int at = extend(count);
        long[] into = array;
        long[] entries = source.array;
        for (int i = 0; i < count; i++) {
            into[at + i] = entries[positions[from + i]];
        }
    }

    @Override
    void spread(byte[] levels, int count, int defined) {
        int next = size;
        extend(count - size);
        long[] values = array;
        for (int i = count - 1; i >= 0; i--) {
            int ifDefined = (defined - 1 - levels[i]) >> 31;
            next += ifDefined;
            values[i] = values[next] & ifDefined;
        }
    }
}
