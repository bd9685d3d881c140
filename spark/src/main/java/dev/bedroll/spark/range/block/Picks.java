package dev.bedroll.spark.range.block;

import java.util.Arrays;

/** Some records of one {@link Block}, each with the flags {@link Block#AWAY} and {@link Block#CROSSES} to add. */
public final class Picks {
    /** A record's place is a whole number of words, which leaves room for the flags. */
    private int[] picks = new int[16];

    private int size;

    public void add(int record, int flags) {
        if (size == picks.length) {
            picks = Arrays.copyOf(picks, 2 * size);
        }
        picks[size++] = record | flags;
    }

    public int size() {
        return size;
    }

    public int record(int index) {
        return picks[index] & -Long.BYTES;
    }

    public int flags(int index) {
        return picks[index] & (Long.BYTES - 1);
    }

    public void clear() {
        size = 0;
    }
}
