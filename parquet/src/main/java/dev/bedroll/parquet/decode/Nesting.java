package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;

import java.util.Arrays;
import java.util.List;

/**
 * The entries of some rows, for the leaves of one list or of none. Those leaves have the same repetition levels, so
 * only the first one's are decoded.
 *
 * <p>A <em>depth</em> counts the lists around a field. The field has a <em>slot</em> for each entry whose repetition
 * level is at most that depth, so an empty or null list has one unused slot at the depth below it.
 */
public final class Nesting {
    private final List<Leaf> leaves;
    private final int depth;
    private final Ints rowStarts = new Ints();
    private final Ints slotStarts = new Ints();
    private final Runs positions = new Runs();
    private Runs entries = new Runs();
    private Runs spareEntries = new Runs();
    /** Of the chosen entries, and only below two lists or more. */
    private byte[] repetitions = new byte[Bytes.PADDING];

    Nesting(List<Leaf> leaves) {
        this.leaves = leaves;
        this.depth = leaves.get(0).column().getMaxRepetitionLevel();
    }

    /** Of the leaves, whose slots are the entries. */
    public int depth() {
        return depth;
    }

    Runs entries() {
        return entries;
    }

    /**
     * Chooses as many of {@code rows} as take about {@code bytesPerLeaf}, but at least one, and says how many. They
     * come after all rows whose values were read.
     */
    public int choose(Runs rows, long bytesPerLeaf) {
        int maxEntries = (int) Math.min(Math.max(1, bytesPerLeaf / Long.BYTES), Integer.MAX_VALUE);
        entries.clear();
        if (depth == 0) {
            for (int run = 0; run < rows.count(); run++) {
                entries.add(rows.start(run), rows.length(run));
            }
        } else {
            findEntries(rows, maxEntries);
        }
        for (Leaf leaf : leaves) {
            leaf.forget();
            leaf.chunk().dropBefore(entries.start(0));
            maxEntries = Math.min(maxEntries, leaf.entriesWithin(bytesPerLeaf));
        }
        return Math.max(
                1,
                depth == 0
                        ? Math.min(rows.total(), maxEntries)
                        : lastAtMost(rowStarts.array(), 0, rowStarts.size(), maxEntries));
    }

    private void findEntries(Runs rows, int maxEntries) {
        rowStarts.clear();
        Page page = leaves.get(0).chunk().first();
        boolean hasRoom = true;
        for (int run = 0; run < rows.count() && hasRoom; run++) {
            long row = rows.start(run);
            for (long end = row + rows.length(run); row < end && hasRoom; ) {
                while (row >= page.firstRow + page.rows()) {
                    Page passed = page;
                    page = numbered(passed, passed.requireNext());
                    if (entries.total() == 0 || endEntry() <= passed.firstEntry) {
                        passed.release();
                    }
                }
                require(row >= page.firstRow, "its index is wrong");
                int from = (int) (row - page.firstRow);
                int wanted = (int) Math.min(end - page.firstRow, page.rows());
                int to = addRows(page, from, wanted, maxEntries - entries.total());
                hasRoom = to == wanted && entries.total() < maxEntries;
                row += to - from;
            }
        }
        rowStarts.add(entries.total());
    }

    private long endEntry() {
        return entries.start(entries.count() - 1) + entries.length(entries.count() - 1);
    }

    private static Page numbered(Page before, Page page) {
        if (page.firstRow == Page.UNKNOWN) {
            page.firstRow = before.firstRow + before.rows();
        }
        return page;
    }

    /** Adds at least one of some rows that start in {@code page}, and says where it stopped. */
    private int addRows(Page page, int from, int wanted, int room) {
        int[] starts = page.rowStarts().array();
        int to = starts[wanted] - starts[from] <= room
                ? wanted
                : Math.max(from + 1, lastAtMost(starts, from, wanted, starts[from] + room));
        int shift = entries.total() - starts[from];
        int at = rowStarts.extend(to - from) - from;
        int[] chosen = rowStarts.array();
        for (int row = from; row < to; row++) {
            chosen[at + row] = starts[row] + shift;
        }
        addEntries(page, starts[from], starts[to]);
        Page last = page;
        for (boolean goesOn = to == page.rows() && !page.endsWithARow(); goesOn && last.next() != null; ) {
            last = numbered(last, last.requireNext());
            addEntries(last, 0, last.rowStarts().array()[0]);
            goesOn = last.rows() == 0;
        }
        return to;
    }

    private static int lastAtMost(int[] ascending, int from, int to, int limit) {
        int found = Arrays.binarySearch(ascending, from, to, limit);
        return found >= 0 ? found : -found - 2;
    }

    private void addEntries(Page page, int from, int to) {
        int at = entries.total();
        entries.add(page.firstEntry + from, to - from);
        if (depth > 1) {
            int needed = entries.total() + Bytes.PADDING;
            if (repetitions.length < needed) {
                repetitions = Arrays.copyOf(repetitions, Values.grown(repetitions.length, needed));
            }
            System.arraycopy(page.repetitions(), from, repetitions, at, to - from);
        }
    }

    /** Gives up all but the first {@code rows} of those chosen. */
    public void keepRows(int rows) {
        entries.keepFirst(depth == 0 ? rows : rowStarts.array()[rows]);
        rowStarts.size = depth == 0 ? 0 : rows + 1;
    }

    /**
     * The position of the entry at which each slot starts, and then the number of entries. Not for the leaves' depth.
     */
    public Ints slotStarts(int slotDepth) {
        if (slotDepth == 0) {
            return rowStarts;
        }
        slotStarts.clear();
        Levels.findAtMost(repetitions, entries.total(), slotDepth, slotStarts);
        slotStarts.add(entries.total());
        return slotStarts;
    }

    public int entryCount() {
        return entries.total();
    }

    /** For each slot, its first slot at the next depth. Then the number of those. */
    public void findOffsets(int slotDepth, Ints into) {
        into.clear();
        Ints starts = slotStarts(slotDepth);
        into.extend(starts.size());
        int[] offsets = into.array();
        if (slotDepth + 1 == depth) {
            System.arraycopy(starts.array(), 0, offsets, 0, starts.size());
            return;
        }
        offsets[0] = 0;
        for (int slot = 1; slot < starts.size(); slot++) {
            int from = starts.array()[slot - 1];
            int to = starts.array()[slot];
            offsets[slot] = offsets[slot - 1] + to - from - Levels.countAtLeast(repetitions, from, to, slotDepth + 2);
        }
    }

    /**
     * Gives up the entries of all but the {@code kept} of the {@code count} slots at a depth. Lesser depths cannot be
     * asked about afterwards.
     */
    public void keepSlots(int slotDepth, int count, Runs kept) {
        Runs keptEntries = kept;
        if (slotDepth < depth) {
            Ints starts = slotStarts(slotDepth);
            requireSlots(starts.size() - 1, count);
            positions.clear();
            for (int run = 0; run < kept.count(); run++) {
                int from = starts.array()[(int) kept.start(run)];
                int length = starts.array()[(int) kept.start(run) + kept.length(run)] - from;
                System.arraycopy(repetitions, from, repetitions, positions.total(), length);
                positions.add(from, length);
            }
            keptEntries = positions;
        } else {
            requireSlots(entries.total(), count);
        }
        Runs all = entries;
        entries = spareEntries;
        entries.pick(all, keptEntries);
        spareEntries = all;
        for (Leaf leaf : leaves) {
            leaf.keep(keptEntries);
        }
    }

    public static void requireSlots(int found, int expected) {
        require(found == expected, "the fields of one list differ in length");
    }
}
