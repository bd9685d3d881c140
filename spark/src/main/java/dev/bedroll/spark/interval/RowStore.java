package dev.bedroll.spark.interval;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Rows packed into pages, each after its length. An address is a page's number and an offset within the page. */
final class RowStore {
    /** Small enough that the garbage collector does not treat a page as a huge object. */
    private static final int MAX_PAGE_BYTES = 256 << 10;

    private static final int HEADER_BYTES = Long.BYTES;

    private byte[][] pages = new byte[4][];
    private int[] used = new int[4];
    private int pageCount;
    private long bytes;

    /** A store over {@link #pages} of another, which it does not copy. */
    static RowStore of(InternalRow[] pages) {
        RowStore store = new RowStore();
        store.pages =
                Arrays.stream(pages).map(page -> ((UnsafeRow) page).getBytes()).toArray(byte[][]::new);
        store.used = Arrays.stream(store.pages).mapToInt(page -> page.length).toArray();
        store.pageCount = pages.length;
        return store;
    }

    /** Copies {@code row} in and returns its address. */
    long add(UnsafeRow row) {
        int size = HEADER_BYTES + row.getSizeInBytes();
        if (pageCount == 0 || used[pageCount - 1] + size > pages[pageCount - 1].length) {
            addPage(size);
        }
        int page = pageCount - 1;
        int offset = used[page];
        Platform.putInt(pages[page], Platform.BYTE_ARRAY_OFFSET + (long) offset, row.getSizeInBytes());
        row.writeToMemory(pages[page], Platform.BYTE_ARRAY_OFFSET + (long) offset + HEADER_BYTES);
        used[page] += size;
        bytes += size;
        return (long) page << Integer.SIZE | offset;
    }

    private void addPage(int atLeast) {
        if (pageCount == pages.length) {
            pages = Arrays.copyOf(pages, 2 * pageCount);
            used = Arrays.copyOf(used, 2 * pageCount);
        }
        if (pages[pageCount] == null || pages[pageCount].length < atLeast) {
            pages[pageCount] = new byte[Math.max(atLeast, (int) Math.min(MAX_PAGE_BYTES, Math.max(4096, bytes)))];
        }
        used[pageCount++] = 0;
    }

    /** Points {@code row} at the row stored at {@code address}. */
    void point(UnsafeRow row, long address) {
        byte[] page = pages[(int) (address >>> Integer.SIZE)];
        long offset = Platform.BYTE_ARRAY_OFFSET + (long) (int) address;
        row.pointTo(page, offset + HEADER_BYTES, Platform.getInt(page, offset));
    }

    /** Points {@code row} at each row in turn, in the order in which they were added, and passes its address. */
    void forEach(UnsafeRow row, java.util.function.LongConsumer action) {
        for (int page = 0; page < pageCount; page++) {
            for (int offset = 0; offset < used[page]; offset += HEADER_BYTES + row.getSizeInBytes()) {
                long address = (long) page << Integer.SIZE | offset;
                point(row, address);
                action.accept(address);
            }
        }
    }

    long bytes() {
        return bytes;
    }

    /** Forgets the rows and keeps the pages. */
    void clear() {
        pageCount = 0;
        bytes = 0;
    }

    /** Each page dressed as one row, which is what Spark can broadcast. */
    InternalRow[] pages() {
        InternalRow[] rows = new InternalRow[pageCount];
        for (int page = 0; page < pageCount; page++) {
            UnsafeRow row = new UnsafeRow(0);
            row.pointTo(pages[page], used[page]);
            rows[page] = row;
        }
        return rows;
    }
}
