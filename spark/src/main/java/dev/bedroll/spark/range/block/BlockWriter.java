package dev.bedroll.spark.range.block;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Fills one {@link Block} after another. Generated code calls it, with rows that are on the heap. */
public final class BlockWriter {
    /** Small enough to stay in a core's cache, and for the garbage collector not to treat it as a huge object. */
    private static final int FULL_BYTES = 384 << 10;

    private final KeyTable keys = new KeyTable();
    private @Nullable StringKeys strings;
    private byte[] bytes = new byte[256];
    private int used = Block.FIRST_RECORD;

    public void add(UnsafeRow key, long start, long end, UnsafeRow payload) {
        append(keys.add(key), start, end, payload);
    }

    /** The same as with a row of that one string. */
    public void add(UTF8String key, long start, long end, UnsafeRow payload) {
        strings = strings == null ? new StringKeys(keys) : strings;
        append(strings.add(key), start, end, payload);
    }

    /** Adds a row that can match nothing. */
    public void addUnmatchable(UnsafeRow payload) {
        append(Block.NO_KEY, 0, 0, payload);
    }

    /** Adds a record of another block, with a new key, or none, and new flags. */
    public void copy(byte[] block, int record, @Nullable UnsafeRow key, int flags) {
        append(
                key == null ? Block.NO_KEY : keys.add(key),
                flags,
                Block.start(block, record),
                Block.end(block, record),
                block,
                Block.BASE + record + Block.RECORD_HEADER,
                Block.payloadBytes(block, record));
    }

    private void append(int key, long start, long end, UnsafeRow payload) {
        append(key, 0, start, end, (byte[]) payload.getBaseObject(), payload.getBaseOffset(), payload.getSizeInBytes());
    }

    private void append(int key, int flags, long start, long end, byte[] payload, long offset, int length) {
        int size = Math.addExact(Block.RECORD_HEADER, length);
        if (size > bytes.length - used) {
            bytes = Arrays.copyOf(bytes, Math.addExact(used + used / 2, size));
        }
        long record = Block.BASE + used;
        Platform.putInt(bytes, record, key);
        Platform.putInt(bytes, record + 4, length | flags);
        Platform.putLong(bytes, record + 8, start);
        Platform.putLong(bytes, record + 16, end);
        // Most payloads are a few words, for which a loop beats a call.
        for (int word = 0; word < length; word += Long.BYTES) {
            Platform.putLong(bytes, record + Block.RECORD_HEADER + word, Platform.getLong(payload, offset + word));
        }
        used += size;
    }

    /** Where in the block the next record will lie. */
    public int nextRecord() {
        return used;
    }

    public boolean isEmpty() {
        return used == Block.FIRST_RECORD;
    }

    public boolean isFull() {
        return used + keys.packedBytes() >= FULL_BYTES;
    }

    /** Gives the block and starts the next. */
    public byte[] finish() {
        byte[] block = Arrays.copyOf(bytes, Math.addExact(used, keys.packedBytes()));
        Platform.putInt(block, Block.BASE, used);
        Platform.putInt(block, Block.BASE + 4, keys.size());
        keys.pack(block, Block.BASE + used);
        keys.clear();
        if (strings != null) {
            strings.clear();
        }
        used = Block.FIRST_RECORD;
        return block;
    }
}
