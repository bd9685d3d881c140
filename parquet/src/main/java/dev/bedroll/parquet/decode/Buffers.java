package dev.bedroll.parquet.decode;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Arrays that pages have finished with. A new one for each page would have to be cleared, and be cold in the cache. */
final class Buffers {
    private static final long MAX_SPARE_BYTES = 64 << 20;
    private static final int MAX_SPARE = 256;

    private final Deque<byte[]> spare = new ArrayDeque<>();
    private long spareBytes;

    /** An array of {@code length} bytes and {@link Bytes#PADDING}, or more. It holds anything. */
    byte[] take(int length) {
        int needed = Math.addExact(length, Bytes.PADDING);
        for (Iterator<byte[]> buffers = spare.iterator(); buffers.hasNext(); ) {
            byte[] buffer = buffers.next();
            if (buffer.length >= needed && buffer.length / 4 <= needed) {
                buffers.remove();
                spareBytes -= buffer.length;
                return buffer;
            }
        }
        return new byte[Math.addExact(needed, needed >> 4)];
    }

    void giveBack(byte[] buffer) {
        spare.addFirst(buffer);
        spareBytes += buffer.length;
        while (spare.size() > MAX_SPARE || spareBytes > MAX_SPARE_BYTES) {
            spareBytes -= spare.removeLast().length;
        }
    }
}
