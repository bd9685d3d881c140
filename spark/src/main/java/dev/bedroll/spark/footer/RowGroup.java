package dev.bedroll.spark.footer;

import java.util.List;
import java.util.OptionalLong;

/** One row group. Its methods take the fields of its own file: see {@link FileFooter#field}. */
public final class RowGroup {
    private final long offset;
    private final long compressedBytes;
    private final long rows;
    private final List<SortKey> sortOrder;
    private final List<ColumnChunk> chunks;

    RowGroup(long offset, long compressedBytes, long rows, List<SortKey> sortOrder, List<ColumnChunk> chunks) {
        this.offset = offset;
        this.compressedBytes = compressedBytes;
        this.rows = rows;
        this.sortOrder = List.copyOf(sortOrder);
        this.chunks = List.copyOf(chunks);
    }

    /** Where the row group starts in the file. */
    public long offset() {
        return offset;
    }

    /** Parquet's reader gives a row group to the one split whose byte range holds this position. */
    public long midpoint() {
        return offset + compressedBytes / 2;
    }

    public long rows() {
        return rows;
    }

    /** Empty if the writer declared none, as Spark never does. */
    public List<SortKey> sortOrder() {
        return sortOrder;
    }

    public ColumnChunk chunk(Field leaf) {
        if (!leaf.isLeaf()) {
            throw new IllegalArgumentException(leaf.path() + " is not a leaf");
        }
        return chunks.get(leaf.firstLeaf());
    }

    /** The chunks of all leaves at or under {@code field}. */
    public List<ColumnChunk> chunks(Field field) {
        return chunks.subList(field.firstLeaf(), field.endLeaf());
    }

    /**
     * The elements, null ones included, of all arrays or maps at {@code collection}.
     *
     * <p>Exact with level histograms, or if some leaf of the element is never null. Otherwise null elements look like
     * empty collections and may be missed. Without histograms it is unknown if every leaf lies in a deeper collection.
     */
    public OptionalLong elements(Field collection) {
        if (!collection.isCollection()) {
            throw new IllegalArgumentException(collection.path() + " is not an array or a map");
        }
        int depth = collection.levels().repetition();
        long estimate = -1;
        for (ColumnChunk chunk : chunks(collection)) {
            OptionalLong exact = chunk.elementsOf(collection);
            if (exact.isPresent()) {
                return exact;
            }
            if (chunk.leaf().levels().repetition() == depth) {
                // An outermost collection is null or empty at most once a row, so any further nulls are elements.
                long beyondGaps = depth == 1 ? chunk.values() - rows : 0;
                estimate = Math.max(estimate, Math.max(chunk.nonNullValues(), beyondGaps));
            }
        }
        return estimate < 0 ? OptionalLong.empty() : OptionalLong.of(estimate);
    }
}
