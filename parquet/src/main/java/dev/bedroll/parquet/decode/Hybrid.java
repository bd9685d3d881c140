package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;

import java.util.Arrays;

/** Parquet's mix of repeated and bit-packed runs, which holds levels, dictionary ids and booleans. */
final class Hybrid {
    private final Bytes input;
    private final int width;

    // The run in hand: how many numbers it has left, and its one value or the position of the next.
    private int left;
    private boolean isPacked;
    private int value;
    private long bit;

    Hybrid(Bytes input, int width) {
        require(width <= Integer.SIZE, "numbers are wider than 32 bits");
        this.input = input;
        this.width = width;
    }

    /** Moves to a run that has numbers left, and says how many of {@code wanted} it can give. */
    int available(int wanted) {
        while (left == 0) {
            nextRun();
        }
        return Math.min(left, wanted);
    }

    private void nextRun() {
        if (width == 0) {
            left = Integer.MAX_VALUE;
            return;
        }
        long header = input.readVarLong();
        long count = header >>> 1;
        require(count <= Integer.MAX_VALUE, "a run is too long");
        isPacked = (header & 1) == 1;
        if (isPacked) {
            // Some writers leave out the padding of the last run.
            long bytes = Math.min(count * width, input.remaining());
            bit = 8L * input.take(bytes);
            left = (int) Math.min(bytes * 8 / width, Integer.MAX_VALUE);
        } else {
            int bytes = (width + 7) >>> 3;
            value = (int) (Bytes.longAt(input.data, input.take(bytes)) & ((1L << (8 * bytes)) - 1));
            left = (int) count;
        }
    }

    boolean isPacked() {
        return isPacked;
    }

    int repeatedValue() {
        return value;
    }

    /** The packed numbers from the {@code ahead}th on, as far as a word holds them. */
    long packedWord(int ahead) {
        return BitPacking.word(input.data, bit + (long) ahead * width);
    }

    /** Passes over numbers that are {@link #available}. */
    void advance(int count) {
        left -= count;
        bit += (long) count * width;
    }

    void read(int[] into, int from, int count) {
        int end = from + count;
        for (int at = from; at < end; ) {
            int step = available(end - at);
            if (isPacked) {
                BitPacking.unpack(input.data, bit, width, into, at, at + step);
            } else {
                Arrays.fill(into, at, at + step, value);
            }
            advance(step);
            at += step;
        }
    }

    void skip(int count) {
        for (int rest = count; rest > 0; ) {
            int step = available(rest);
            advance(step);
            rest -= step;
        }
    }
}
