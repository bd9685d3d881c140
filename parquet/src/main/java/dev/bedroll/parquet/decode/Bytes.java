package dev.bedroll.parquet.decode;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.io.ParquetDecodingException;

/** A position in a part of a page. At least {@link #PADDING} bytes follow the part, so that whole words can be read. */
final class Bytes {
    static final int PADDING = 16;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final byte[] data;
    private final int limit;
    private int position;

    Bytes(byte[] data, int position, int limit) {
        this.data = data;
        this.position = position;
        this.limit = limit;
    }

    static int intAt(byte[] data, int at) {
        return (int) INTS.get(data, at);
    }

    static long longAt(byte[] data, int at) {
        return (long) LONGS.get(data, at);
    }

    static void putLong(byte[] data, int at, long value) {
        LONGS.set(data, at, value);
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ParquetDecodingException("A page is damaged: " + otherwise);
        }
    }

    int remaining() {
        return limit - position;
    }

    /** Passes over {@code length} bytes, and says where they start. */
    int take(long length) {
        require(length >= 0 && length <= limit - position, "it ends too early");
        int start = position;
        position += (int) length;
        return start;
    }

    Bytes part(long length) {
        int start = take(length);
        return new Bytes(data, start, position);
    }

    /** The part after a length of four bytes. */
    Bytes prefixedPart() {
        return part(readInt());
    }

    /** Another position in the same bytes. */
    Bytes rest() {
        return new Bytes(data, position, limit);
    }

    ByteBuffer buffer(long length) {
        return ByteBuffer.wrap(data, take(length), (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    int readByte() {
        return data[take(1)] & 0xFF;
    }

    int readInt() {
        return intAt(data, take(Integer.BYTES));
    }

    long readVarLong() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            require(shift < Long.SIZE, "a number is too long");
            int part = readByte();
            value |= (long) (part & 0x7F) << shift;
            if (part < 0x80) {
                return value;
            }
        }
    }

    long readZigZag() {
        long folded = readVarLong();
        return (folded >>> 1) ^ -(folded & 1);
    }
}
