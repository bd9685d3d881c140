package dev.bedroll.spark.footer;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is kept of a file's footer. It depends on no session, so all of them share it. */
final class Footer {
    /** Roughly what one unit of weight, a column chunk, takes on the heap. */
    static final int BYTES_PER_WEIGHT = 200;

    private final FileSchema schema;
    private final List<RowGroup> rowGroups;
    private final long weight;
    private volatile @Nullable Map<Field, Double> dictionaryWidths;

    Footer(FileSchema schema, List<RowGroup> rowGroups) {
        this.schema = schema;
        this.rowGroups = List.copyOf(rowGroups);
        long boundsBytes = 0;
        for (RowGroup group : rowGroups) {
            for (ColumnChunk chunk : group.chunks(schema.root())) {
                if (chunk.bounds().orElse(null) instanceof Bounds.OfBytes ends) {
                    boundsBytes += (long) ends.min().length() + ends.max().length();
                }
            }
        }
        // The schema counts as one more row group.
        weight = schema.leaves().size() * (rowGroups.size() + 1L) + boundsBytes / BYTES_PER_WEIGHT;
    }

    FileSchema schema() {
        return schema;
    }

    List<RowGroup> rowGroups() {
        return rowGroups;
    }

    long weight() {
        return weight;
    }

    /** Null until someone has needed them and they were read. */
    @Nullable
    Map<Field, Double> dictionaryWidths() {
        return dictionaryWidths;
    }

    void rememberDictionaryWidths(Map<Field, Double> widths) {
        dictionaryWidths = widths;
    }
}
