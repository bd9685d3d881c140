package dev.bedroll.parquet.decode;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one leaf, for the entries that its {@link Nesting} has chosen. What it gives is valid until the next choice.
 */
public final class Leaf {
    /** A level is held in a signed byte. */
    public static final int MAX_LEVEL = Byte.MAX_VALUE;

    private final ColumnDescriptor column;
    private final Values values;
    private @Nullable Nesting nesting;
    private @Nullable Chunk chunk;

    private boolean isRead;
    private byte[] definitions = {};
    private boolean knowsDefinitions;
    /** How many entries have their level in the array. Those after them have values. */
    private int filled;

    private interface Visitor {
        /** For the entries of {@code page} that are the chosen ones from {@code position} on. False ends the visit. */
        boolean visit(Page page, int from, int to, int position);
    }

    public Leaf(ColumnDescriptor column) {
        this.column = column;
        this.values = Values.of(column.getPrimitiveType());
    }

    public ColumnDescriptor column() {
        return column;
    }

    /** Always the same list, which {@link #read} fills. */
    public Values values() {
        return values;
    }

    public Nesting nesting() {
        return requireNonNull(nesting);
    }

    Chunk chunk() {
        return requireNonNull(chunk);
    }

    void open(RowGroups group, Nesting shared) {
        chunk = new Chunk(group, column, values);
        nesting = shared;
    }

    void forget() {
        knowsDefinitions = false;
        isRead = false;
    }

    /** Follows its nesting, which has given up all but the entries at {@code positions}. */
    void keep(Runs positions) {
        knowsDefinitions = false;
        if (isRead) {
            values.keep(positions);
        }
    }

    /** The definition level of each entry, or null if each has a value. */
    public byte @Nullable [] definitions() {
        if (!knowsDefinitions) {
            int count = nesting().entries().total();
            filled = 0;
            if (column.getMaxDefinitionLevel() > 0) {
                visit((page, from, to, position) -> {
                    byte[] levels = page.definitions();
                    if (levels != null) {
                        fillUpTo(position, count);
                        System.arraycopy(levels, from, definitions, position, to - from);
                        filled = position + to - from;
                    }
                    return true;
                });
            }
            if (filled > 0) {
                fillUpTo(count, count);
            }
            knowsDefinitions = true;
        }
        return filled == 0 ? null : definitions;
    }

    private void fillUpTo(int position, int count) {
        if (definitions.length < count) {
            definitions = new byte[Values.grown(definitions.length, count)];
        }
        Arrays.fill(definitions, filled, position, (byte) column.getMaxDefinitionLevel());
    }

    /** Gives {@link #values} a place for each entry, unless it has them already. */
    public void read() {
        if (isRead) {
            return;
        }
        isRead = true;
        values.clear();
        visit((page, from, to, position) -> {
            page.readValues(from, to);
            return true;
        });
        int count = nesting().entries().total();
        if (values.size() < count) {
            values.spread(requireNonNull(definitions()), count, column.getMaxDefinitionLevel());
        }
    }

    /** How many of the chosen entries can be read while the pages that slices keep alive stay within {@code bytes}. */
    int entriesWithin(long bytes) {
        var held = new Visitor() {
            @Nullable
            Page last;

            int pages;
            long size;
            int entries = nesting().entries().total();

            @Override
            @SuppressWarnings("ReferenceEquality")
            public boolean visit(Page page, int from, int to, int position) {
                if (page != last) {
                    last = page;
                    size += page.stored.size;
                    // With fewer than two, a wide table's batches would end wherever any of its pages does.
                    if (++pages > 2 && size > bytes) {
                        entries = position;
                        return false;
                    }
                }
                return true;
            }
        };
        visit(held);
        return held.entries;
    }

    private void visit(Visitor visitor) {
        Runs entries = nesting().entries();
        Page page = chunk().first();
        int position = 0;
        for (int run = 0; run < entries.count(); run++) {
            long at = entries.start(run);
            for (long end = at + entries.length(run); at < end; ) {
                while (at >= page.endEntry()) {
                    page = page.requireNext();
                }
                Bytes.require(at >= page.firstEntry, "its index is wrong");
                int from = (int) (at - page.firstEntry);
                int step = (int) Math.min(end - at, page.entries - from);
                if (!visitor.visit(page, from, from + step, position)) {
                    return;
                }
                position += step;
                at += step;
            }
        }
    }
}
