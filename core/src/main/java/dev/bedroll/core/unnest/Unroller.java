package dev.bedroll.core.unnest;

import java.util.Arrays;

/**
 * Works out, for one output batch of an unnest, where each row's values are: a position among the parents, and one
 * among the elements of each collection. Collections are zipped, and the shorter ones padded with {@link #NONE}.
 *
 * <p>The arrays that it returns are its own. They are valid up to {@link #size} and until the next {@link #append}.
 */
public final class Unroller {
    /** The position of a value that is not there, and so is null. */
    public static final int NONE = -1;

    private static final int INITIAL_CAPACITY = 1024;

    /** So many positions are written whatever a parent's length, as the end of a short loop is seldom predicted. */
    private static final int STRIDE = 16;

    private final int maxRows;
    private final int[][] elements;
    private int[] parents;
    private int[] ordinals;
    private final boolean withOrdinals;
    private int size;
    private int[] runEnds;
    private int runs;

    /** Makes an unroller for batches of up to {@code maxRows}. Without ordinals it has less to do. */
    public Unroller(int collections, int maxRows, boolean withOrdinals) {
        int capacity = Math.min(maxRows, INITIAL_CAPACITY) + STRIDE;
        this.maxRows = maxRows;
        this.withOrdinals = withOrdinals;
        this.elements = new int[collections][capacity];
        this.parents = new int[capacity];
        this.runEnds = new int[capacity];
        this.ordinals = new int[withOrdinals ? capacity : 0];
    }

    /**
     * Appends as many as fit, which must be one at least, of one parent's rows {@code from} up to {@code to}. A row
     * beyond every collection, which is how an outer unnest keeps an empty parent, has no ordinal.
     *
     * @param offsets the position of each collection's first element
     * @param lengths the size of each collection, 0 if it is null
     * @return the first row that did not fit, or {@code to}
     */
    public int append(int parent, int[] offsets, int[] lengths, int from, int to) {
        int count = Math.min(to - from, maxRows - size);
        if (size + count + STRIDE > parents.length) {
            grow(size + count);
        }
        write(parents, parent, 0, count);
        int longest = 0;
        for (int c = 0; c < elements.length; c++) {
            fill(elements[c], offsets[c] + from, lengths[c] - from, count);
            longest = Math.max(longest, lengths[c]);
        }
        if (withOrdinals) {
            fill(ordinals, from, longest - from, count);
        }
        size += count;
        runEnds[runs++] = size;
        return from + count;
    }

    /** Writes {@code count} positions: consecutive ones while any are available, then padding. */
    private void fill(int[] positions, int first, int available, int count) {
        int present = Math.max(0, Math.min(available, count));
        write(positions, first, 1, present);
        if (present < count) {
            Arrays.fill(positions, size + present, size + count, NONE);
        }
    }

    /** Writes at least {@code count} numbers that are {@code step} apart. */
    private void write(int[] positions, int first, int step, int count) {
        int at = size;
        int end = at + count;
        int next = first;
        do {
            for (int i = 0; i < STRIDE; i++) {
                positions[at + i] = next + i * step;
            }
            at += STRIDE;
            next += STRIDE * step;
        } while (at < end);
    }

    private void grow(int needed) {
        int capacity = (int) Math.min(maxRows, Math.max(needed, 2L * parents.length)) + STRIDE;
        parents = Arrays.copyOf(parents, capacity);
        runEnds = Arrays.copyOf(runEnds, capacity);
        ordinals = Arrays.copyOf(ordinals, withOrdinals ? capacity : 0);
        for (int c = 0; c < elements.length; c++) {
            elements[c] = Arrays.copyOf(elements[c], capacity);
        }
    }

    /** Starts the next batch. */
    public void clear() {
        size = 0;
        runs = 0;
    }

    public int size() {
        return size;
    }

    public boolean isFull() {
        return size == maxRows;
    }

    public int[] parents() {
        return parents;
    }

    public int[] elements(int collection) {
        return elements[collection];
    }

    /** Each row's place within its parent, from 0. */
    public int[] ordinals() {
        return ordinals;
    }

    /** For each parent with rows in the batch, the row after its last. */
    public int[] runEnds() {
        return runEnds;
    }
}
