package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;

import java.util.Arrays;

/** Decodes and counts a page's levels a run or a word at a time. A level is one byte, and below 128. */
final class Levels {
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = ONES << 7;
    private static final int BITS_IN_A_WORD = 56;

    private Levels() {}

    private static int width(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    /** Whether all the levels are {@code max}, as most are. It takes no longer than to find the first that is not. */
    static boolean areAll(Bytes encoded, int max, int count) {
        Hybrid runs = new Hybrid(encoded.rest(), width(max));
        for (int rest = count; rest > 0; ) {
            int step = runs.available(rest);
            if (runs.isPacked() || runs.repeatedValue() != max) {
                return false;
            }
            runs.advance(step);
            rest -= step;
        }
        return true;
    }

    /** Writes up to 7 bytes beyond the levels. */
    static void decode(Bytes encoded, int max, int count, byte[] into) {
        int width = width(max);
        Hybrid runs = new Hybrid(encoded.rest(), width);
        long halves = ((1L << (4 * width)) - 1);
        long quarters = ((1L << (2 * width)) - 1) * 0x1_0000_0001L;
        long singles = ((1L << width) - 1) * 0x1_0001_0001_0001L;
        for (int at = 0; at < count; ) {
            int step = runs.available(count - at);
            if (runs.isPacked()) {
                for (int i = 0; i < step; i += 8) {
                    // Eight levels move apart in three rounds, until each has a byte.
                    long word = runs.packedWord(i);
                    word = (word & halves) | (((word >>> (4 * width)) & halves) << 32);
                    word = (word & quarters) | (((word >>> (2 * width)) & quarters) << 16);
                    word = (word & singles) | (((word >>> width) & singles) << 8);
                    Bytes.putLong(into, at + i, word);
                }
            } else {
                require(runs.repeatedValue() <= max, "a level is too high");
                Arrays.fill(into, at, at + step, (byte) runs.repeatedValue());
            }
            runs.advance(step);
            at += step;
        }
    }

    /** Where the levels are 0, if they can only be 0 or 1. They are never expanded. */
    static void findZeroBits(Bytes encoded, int count, Ints into) {
        Hybrid runs = new Hybrid(encoded.rest(), 1);
        for (int at = 0; at < count; ) {
            int step = runs.available(count - at);
            if (runs.isPacked()) {
                for (int i = 0; i < step; i += BITS_IN_A_WORD) {
                    long zeros = ~runs.packedWord(i) & ((1L << Math.min(BITS_IN_A_WORD, step - i)) - 1);
                    int next = into.extend(Long.bitCount(zeros));
                    for (int[] found = into.array(); zeros != 0; zeros &= zeros - 1) {
                        found[next++] = at + i + Long.numberOfTrailingZeros(zeros);
                    }
                }
            } else if (runs.repeatedValue() == 0) {
                int next = into.extend(step);
                int[] found = into.array();
                for (int i = 0; i < step; i++) {
                    found[next + i] = at + i;
                }
            }
            runs.advance(step);
            at += step;
        }
    }

    /** Where the levels are at most {@code level}. Reads up to 7 bytes beyond them. */
    static void findAtMost(byte[] levels, int count, int level, Ints into) {
        for (int at = 0; at < count; at += 8) {
            long marks = firstMarks(~marksOfAtLeast(levels, at, level + 1), count - at);
            int next = into.extend(Long.bitCount(marks));
            for (int[] found = into.array(); marks != 0; marks &= marks - 1) {
                found[next++] = at + (Long.numberOfTrailingZeros(marks) >>> 3);
            }
        }
    }

    /** Reads up to 7 bytes beyond {@code to}. */
    static int countAtLeast(byte[] levels, int from, int to, int level) {
        int count = 0;
        int at = from;
        for (; at < to - 8; at += 8) {
            count += Long.bitCount(marksOfAtLeast(levels, at, level) & HIGH_BITS);
        }
        return at == to ? count : count + Long.bitCount(firstMarks(marksOfAtLeast(levels, at, level), to - at));
    }

    /** The high bit of each of eight bytes says whether it is at least {@code level}. */
    private static long marksOfAtLeast(byte[] levels, int at, int level) {
        return Bytes.longAt(levels, at) + (0x80 - level) * ONES;
    }

    private static long firstMarks(long marks, int count) {
        return marks & (HIGH_BITS >>> (8 * Math.max(0, 8 - count)));
    }
}
