package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;

/**
 * {@code DELTA_BINARY_PACKED}: blocks of differences, each in miniblocks of one width. Sums wrap, as they are meant to.
 */
final class Deltas {
    private static final int STEP = 256;

    private final Bytes input;
    private final int miniblocks;
    private final int perMiniblock;
    private final long[] decoded = new long[STEP];
    private int next;
    private int end;
    private long undecoded;
    private long last;

    // The block and the miniblock in hand.
    private long minDelta;
    private int widthsAt;
    private int miniblock;
    private int width;
    private long bit;
    private int leftInMiniblock;

    interface Sink {
        void add(long[] numbers, int from, int count);
    }

    Deltas(Bytes input) {
        this.input = input;
        long perBlock = input.readVarLong();
        long parts = input.readVarLong();
        require(parts > 0 && perBlock >= parts && perBlock <= Integer.MAX_VALUE, "its blocks have no valid size");
        this.miniblocks = (int) parts;
        this.perMiniblock = (int) (perBlock / parts);
        this.miniblock = miniblocks;
        long count = input.readVarLong();
        require(count >= 0, "it has no valid count");
        this.last = input.readZigZag();
        this.decoded[0] = last;
        this.end = count == 0 ? 0 : 1;
        this.undecoded = count - end;
    }

    /** The numbers at the start of {@code page}, which moves on to what follows them. */
    static Deltas takenFrom(Bytes page) {
        Deltas numbers = new Deltas(page.rest());
        for (Deltas passed = new Deltas(page); passed.undecoded > 0; passed.undecoded -= passed.leftInMiniblock) {
            passed.nextMiniblock();
        }
        return numbers;
    }

    int nextInt() {
        if (next == end) {
            decode();
        }
        return (int) decoded[next++];
    }

    Values.Decoder feeding(Sink sink) {
        return new Values.Decoder() {
            @Override
            public void read(int count) {
                feed(sink, count);
            }

            @Override
            public void skip(int count) {
                feed((numbers, from, passed) -> {}, count);
            }
        };
    }

    private void feed(Sink sink, int count) {
        for (int rest = count; rest > 0; ) {
            if (next == end) {
                decode();
            }
            int step = Math.min(rest, end - next);
            sink.add(decoded, next, step);
            next += step;
            rest -= step;
        }
    }

    private void decode() {
        require(undecoded > 0, "it has too few values");
        next = 0;
        end = 0;
        while (end < STEP && undecoded > 0) {
            if (leftInMiniblock == 0) {
                nextMiniblock();
            }
            int step = Math.min(leftInMiniblock, STEP - end);
            long sum = last;
            for (int i = 0; i < step; i++) {
                sum += minDelta + BitPacking.longAt(input.data, bit + (long) i * width, width);
                decoded[end + i] = sum;
            }
            last = sum;
            bit += (long) step * width;
            end += step;
            leftInMiniblock -= step;
            undecoded -= step;
        }
    }

    private void nextMiniblock() {
        if (miniblock == miniblocks) {
            minDelta = input.readZigZag();
            widthsAt = input.take(miniblocks);
            miniblock = 0;
        }
        width = input.data[widthsAt + miniblock++] & 0xFF;
        require(width <= Long.SIZE, "differences are wider than 64 bits");
        leftInMiniblock = (int) Math.min(perMiniblock, undecoded);
        // Some writers leave out the padding of the last miniblock.
        long needed = ((long) leftInMiniblock * width + 7) >>> 3;
        bit = 8L * input.take(Math.max(needed, Math.min((long) perMiniblock * width / Byte.SIZE, input.remaining())));
    }
}
