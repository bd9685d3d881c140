package dev.bedroll.parquet.decode;

/** Plain values that all have the same number of bits, so that any can be found at once. */
final class FixedWidth implements Values.Decoder {
    private final byte[] data;
    private final long bits;
    private final Sink sink;
    private final long end;
    private long position;

    interface Sink {
        void add(byte[] data, long firstBit, int count);
    }

    FixedWidth(Bytes page, long bits, Sink sink) {
        int length = page.remaining();
        this.data = page.data;
        this.bits = bits;
        this.sink = sink;
        this.position = 8L * page.take(length);
        this.end = position + 8L * length;
    }

    /** The plain form of {@code BYTE_STREAM_SPLIT}, which stores all first bytes, then all second bytes, and so on. */
    static Bytes joinStreams(Bytes page, int width) {
        int length = page.remaining();
        Bytes.require(width > 0 && length % width == 0, "its streams differ in length");
        int count = length / width;
        byte[] joined = new byte[length + Bytes.PADDING];
        for (int stream = 0; stream < width; stream++) {
            int start = page.take(count);
            for (int i = 0; i < count; i++) {
                joined[i * width + stream] = page.data[start + i];
            }
        }
        return new Bytes(joined, 0, length);
    }

    @Override
    public void read(int count) {
        long first = position;
        skip(count);
        sink.add(data, first, count);
    }

    @Override
    public void skip(int count) {
        position += Math.multiplyExact(bits, count);
        Bytes.require(position <= end, "it has too few values");
    }
}
