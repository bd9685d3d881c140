package dev.bedroll.core.interval;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives byte strings coordinates that never contradict their order. The first eight bytes would do, but dates as text
 * or addresses mostly share those. So a coordinate is a string's place among some sampled ones, followed by its first
 * bytes after those that its two neighbours share.
 */
public final class ByteRanks implements Serializable {
    private static final int MAX_MARKS = 255;
    private static final int MAX_MARK_BYTES = 256;

    private final byte[][] marks;

    /** For each place, how many leading bytes all its strings share. */
    private final int[] shared;

    public ByteRanks(Collection<byte[]> sample) {
        TreeSet<byte[]> distinct = new TreeSet<>(Arrays::compareUnsigned);
        sample.forEach(bytes -> distinct.add(Arrays.copyOf(bytes, Math.min(bytes.length, MAX_MARK_BYTES))));
        byte[][] sorted = distinct.toArray(byte[][]::new);
        int count = Math.min(MAX_MARKS, sorted.length);
        marks = new byte[count][];
        Arrays.setAll(marks, i -> sorted[(int) ((long) i * (sorted.length - 1) / Math.max(1, count - 1))]);
        shared = new int[count + 1];
        for (int place = 1; place < count; place++) {
            shared[place] = Arrays.mismatch(marks[place - 1], marks[place]);
        }
        if (count > 1) {
            // A sample may cover only the first rows, so what lies beyond it is told apart as well as can be.
            shared[0] = -1;
            shared[count] = -1;
        }
    }

    public long of(byte[] bytes) {
        int found = Arrays.binarySearch(marks, bytes, Arrays::compareUnsigned);
        int place = found < 0 ? ~found : found + 1;
        if (marks.length == 0) {
            return prefix(bytes, 0) ^ Long.MIN_VALUE;
        }
        long rest = shared[place] >= 0 ? prefix(bytes, shared[place]) : beyond(bytes, place == 0);
        return ((long) place << (Long.SIZE - Byte.SIZE) | rest >>> Byte.SIZE) ^ Long.MIN_VALUE;
    }

    /** The sooner a string differs from the outermost mark, the further out it lies. */
    private long beyond(byte[] bytes, boolean below) {
        int same = Arrays.mismatch(bytes, marks[below ? 0 : marks.length - 1]);
        int capped = same < 0 ? MAX_MARKS : Math.min(MAX_MARKS, same);
        return (long) (below ? capped : MAX_MARKS - capped) << (Long.SIZE - Byte.SIZE)
                | prefix(bytes, capped) >>> Byte.SIZE;
    }

    private static long prefix(byte[] bytes, int from) {
        long prefix = 0;
        for (int i = from; i < from + Long.BYTES; i++) {
            prefix = prefix << Byte.SIZE | (i < bytes.length ? Byte.toUnsignedLong(bytes[i]) : 0);
        }
        return prefix;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ByteRanks that && Arrays.deepEquals(marks, that.marks);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(marks);
    }

    /** The marks are values from the data, so they are never printed. */
    @Override
    public String toString() {
        return marks.length + " marks";
    }
}
