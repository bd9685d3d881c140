package dev.bedroll.parquet.decode;

import java.util.Arrays;

/** Ascending numbers of rows or entries, as runs without gaps. A <em>position</em> counts only these numbers. */
public final class Runs {
    private long[] starts = new long[1];
    private int[] lengths = new int[1];
    private int count;
    private int total;

    /** Is shown numbers in order. */
    public interface Visitor {
        void visit(int position, long number);
    }

    public int count() {
        return count;
    }

    public long start(int run) {
        return starts[run];
    }

    public int length(int run) {
        return lengths[run];
    }

    public int total() {
        return total;
    }

    public void clear() {
        count = 0;
        total = 0;
    }

    public void add(long start, int length) {
        total = Math.addExact(total, length);
        if (count > 0 && starts[count - 1] + lengths[count - 1] == start) {
            lengths[count - 1] += length;
        } else if (length > 0) {
            if (count == starts.length) {
                starts = Arrays.copyOf(starts, 2 * count);
                lengths = Arrays.copyOf(lengths, 2 * count);
            }
            starts[count] = start;
            lengths[count++] = length;
        }
    }

    /** Becomes the numbers that {@code source} has at {@code positions}. */
    public void pick(Runs source, Runs positions) {
        clear();
        int run = 0;
        long passed = 0;
        for (int i = 0; i < positions.count; i++) {
            long at = positions.starts[i];
            for (long end = at + positions.lengths[i]; at < end; ) {
                while (at >= passed + source.lengths[run]) {
                    passed += source.lengths[run++];
                }
                int step = (int) (Math.min(end, passed + source.lengths[run]) - at);
                add(source.starts[run] + at - passed, step);
                at += step;
            }
        }
    }

    /** Replaces each of {@code length} ascending numbers by how many of these are below it. */
    public void toPositions(int[] numbers, int length) {
        int run = 0;
        int passed = 0;
        for (int i = 0; i < length; i++) {
            while (run < count && starts[run] + lengths[run] <= numbers[i]) {
                passed += lengths[run++];
            }
            numbers[i] = passed + (run < count ? (int) Math.max(0, numbers[i] - starts[run]) : 0);
        }
    }

    public void forFirst(int wanted, Visitor visitor) {
        for (int run = 0, position = 0; position < wanted; run++) {
            long start = starts[run];
            for (int i = 0, step = Math.min(lengths[run], wanted - position); i < step; i++) {
                visitor.visit(position++, start + i);
            }
        }
    }

    public void keepFirst(int kept) {
        while (total > kept) {
            int dropped = Math.min(lengths[count - 1], total - kept);
            total -= dropped;
            lengths[count - 1] -= dropped;
            count -= lengths[count - 1] == 0 ? 1 : 0;
        }
    }

    public void dropFirst(int dropped) {
        int run = 0;
        int rest = dropped;
        for (; run < count && lengths[run] <= rest; run++) {
            rest -= lengths[run];
        }
        count -= run;
        total -= dropped;
        System.arraycopy(starts, run, starts, 0, count);
        System.arraycopy(lengths, run, lengths, 0, count);
        starts[0] += rest;
        lengths[0] -= rest;
    }
}
