package dev.bedroll.parquet.decode;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Arrays that pages have finished with. A new one for each page would have to be cleared, and be cold in the cache. */
final class Buffers {
    private static final int MAX_SPARE = 16;

    private final Deque<byte[]> spare = new ArrayDeque<>();

    /** An array of {@code length} bytes and {@link Bytes#PADDING}, or more. It holds anything. */
    byte[] take(int length) {
        int needed = Math.addExact(length, Bytes.PADDING);
        for (Iterator<byte[]> buffers = spare.iterator(); buffers.hasNext(); ) {
            byte[] buffer = buffers.next();
            if (buffer.length >= needed && buffer.length / 4 <= needed) {
                buffers.remove();
                return buffer;
            }
        }
        return new byte[Math.addExact(needed, Math.min(needed >> 4, 1 << 16))];
    }

    void giveBack(byte[] buffer) {
        spare.addFirst(buffer);
        if (spare.size() > MAX_SPARE) {
            spare.removeLast();
        }
    }
}
