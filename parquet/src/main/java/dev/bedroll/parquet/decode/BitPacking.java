package dev.bedroll.parquet.decode;

/** Reads numbers that are packed from the lowest bit of each byte upwards. Positions are in bits. */
final class BitPacking {
    private BitPacking() {}

    /** At least 57 bits, from {@code bit} on. */
    static long word(byte[] data, long bit) {
        return Bytes.longAt(data, (int) (bit >>> 3)) >>> (bit & 7);
    }

    /** For a width of at most 32. One load serves as many numbers as a word holds. */
    static void unpack(byte[] data, long firstBit, int width, int[] into, int from, int to) {
        int mask = (int) ((1L << width) - 1);
        long bit = firstBit;
        int i = from;
        if (width <= 14) {
            for (; i < to - 3; i += 4, bit += 4L * width) {
                long word = word(data, bit);
                into[i] = (int) word & mask;
                word >>>= width;
                into[i + 1] = (int) word & mask;
                word >>>= width;
                into[i + 2] = (int) word & mask;
                into[i + 3] = (int) (word >>> width) & mask;
            }
        } else if (width <= 28) {
            for (; i < to - 1; i += 2, bit += 2L * width) {
                long word = word(data, bit);
                into[i] = (int) word & mask;
                into[i + 1] = (int) (word >>> width) & mask;
            }
        }
        for (; i < to; i++, bit += width) {
            into[i] = (int) word(data, bit) & mask;
        }
    }

    /** For a width of at most 64. */
    static long longAt(byte[] data, long bit, int width) {
        long value = word(data, bit);
        if (width > 57) {
            value = (value & 0xFFFF_FFFFL) | (word(data, bit + Integer.SIZE) << Integer.SIZE);
        }
        return width == Long.SIZE ? value : value & ((1L << width) - 1);
    }
}
