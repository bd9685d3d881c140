package dev.bedroll.parquet.decode;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.bytes.HeapByteBufferAllocator;

/**
 * The arrays in which one task reads its files, of which several may be open. A new one for each page would have to be
 * cleared, and be cold in the cache.
 */
public final class Buffers {
    private static final long MAX_SPARE_BYTES = 32 << 20;
    private static final int MAX_SPARE = 256;

    private final Deque<byte[]> spare = new ArrayDeque<>();
    private long spareBytes;

    /** Lends arrays to the reader of one file, for the bytes of a row group. */
    final class Loans extends HeapByteBufferAllocator {
        private final List<byte[]> lent = new ArrayList<>();

        /** A file system may fetch ranges on several threads. */
        @Override
        public synchronized ByteBuffer allocate(int size) {
            byte[] buffer = take(size);
            lent.add(buffer);
            return ByteBuffer.wrap(buffer, 0, size).slice();
        }

        synchronized void reclaim() {
            lent.forEach(Buffers.this::giveBack);
            lent.clear();
        }
    }

    /** An array of {@code length} bytes and {@link Bytes#PADDING}, or more. It holds anything. */
    synchronized byte[] take(int length) {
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

    synchronized void giveBack(byte[] buffer) {
        spare.addFirst(buffer);
        spareBytes += buffer.length;
        while (spare.size() > MAX_SPARE || spareBytes > MAX_SPARE_BYTES) {
            spareBytes -= spare.removeLast().length;
        }
    }
}
