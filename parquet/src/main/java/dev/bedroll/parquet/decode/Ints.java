package dev.bedroll.parquet.decode;

import java.util.Arrays;
import org.apache.parquet.column.Encoding;

/** Values of 32 bits, or positions. */
public final class Ints extends Values {
    private final boolean areBooleans;
    private int[] array = {};

    public Ints() {
        this(false);
    }

    Ints(boolean areBooleans) {
        this.areBooleans = areBooleans;
    }

    public int[] array() {
        return array;
    }

    public void add(int value) {
        int at = extend(1);
        array[at] = value;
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
        if (areBooleans) {
            return switch (encoding) {
                case PLAIN -> new FixedWidth(page, 1, this::addBits);
                case RLE -> runs(new Hybrid(page.prefixedPart(), 1));
                default -> throw unsupported(encoding);
            };
        }
        return switch (encoding) {
            case PLAIN -> new FixedWidth(page, Integer.SIZE, this::addPlain);
            case BYTE_STREAM_SPLIT -> decoder(Encoding.PLAIN, FixedWidth.joinStreams(page, Integer.BYTES));
            case DELTA_BINARY_PACKED ->
                new Deltas(page).feeding((numbers, from, count) -> {
                    int at = extend(count);
                    for (int i = 0; i < count; i++) {
                        array[at + i] = (int) numbers[from + i];
                    }
                });
            default -> throw unsupported(encoding);
        };
    }

    private void addBits(byte[] data, long bit, int count) {
        int at = extend(count);
        BitPacking.unpack(data, bit, 1, array, at, size);
    }

    private void addPlain(byte[] data, long bit, int count) {
        int at = extend(count);
        int start = (int) (bit >>> 3);
        int[] into = array;
        for (int i = 0; i < count; i++) {
            into[at + i] = Bytes.intAt(data, start + i * Integer.BYTES);
        }
    }

    private Decoder runs(Hybrid runs) {
        return new Decoder() {
            @Override
            public void read(int count) {
                add(runs, count);
            }

            @Override
            public void skip(int count) {
                runs.skip(count);
            }
        };
    }

    /** Says where the numbers start. */
    int add(Hybrid runs, int count) {
        int at = extend(count);
        runs.read(array, at, count);
        return at;
    }

    @Override
    void lookUp(Hybrid ids, int count, Values dictionary) {
        int from = add(ids, count);
        int[] into = array;
        int[] entries = ((Ints) dictionary).array;
        dictionary.requireIds(into, from, size);
        for (int i = from, end = size; i < end; i++) {
            into[i] = entries[into[i]];
        }
    }

    @Override
    void spread(byte[] levels, int count, int defined) {
        int next = size;
        extend(count - size);
        int[] values = array;
        for (int i = count - 1; i >= 0; i--) {
            int ifDefined = (defined - 1 - levels[i]) >> 31;
            next += ifDefined;
            values[i] = values[next] & ifDefined;
        }
    }
}
