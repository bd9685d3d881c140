package dev.bedroll.spark.footer;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** One leaf in one row group. */
public final class ColumnChunk {
    private static final long UNKNOWN = -1;
    private static final long[] NO_HISTOGRAM = {};

    private final Field leaf;
    private final long values;
    private final long nulls;
    private final long compressedBytes;
    private final long uncompressedBytes;
    private final @Nullable Bounds bounds;
    private final long unencodedBytes;
    private final long dictionaryOffset;
    private final boolean deltaEncoded;
    private final long[] repetitionHistogram;
    private final long[] definitionHistogram;

    ColumnChunk(Field leaf, ColumnMetaData metadata, Statistics<?> statistics) {
        this.leaf = leaf;
        values = metadata.getNum_values();
        compressedBytes = metadata.getTotal_compressed_size();
        uncompressedBytes = metadata.getTotal_uncompressed_size();
        bounds = BoundsMath.of(statistics);
        if (leaf.levels().definition() == 0) {
            nulls = 0;
        } else {
            nulls = statistics.isNumNullsSet() && statistics.getNumNulls() <= values
                    ? statistics.getNumNulls()
                    : UNKNOWN;
        }

        List<Encoding> encodings = metadata.getEncodings();
        boolean hasDictionary =
                encodings.contains(Encoding.PLAIN_DICTIONARY) || encodings.contains(Encoding.RLE_DICTIONARY);
        dictionaryOffset = hasDictionary ? firstPageOffset(metadata) : UNKNOWN;
        deltaEncoded =
                encodings.contains(Encoding.DELTA_BYTE_ARRAY) || encodings.contains(Encoding.DELTA_LENGTH_BYTE_ARRAY);

        SizeStatistics sizes = metadata.isSetSize_statistics() ? metadata.getSize_statistics() : new SizeStatistics();
        unencodedBytes =
                sizes.isSetUnencoded_byte_array_data_bytes() ? sizes.getUnencoded_byte_array_data_bytes() : UNKNOWN;
        repetitionHistogram =
                histogram(sizes.getRepetition_level_histogram(), leaf.levels().repetition());
        definitionHistogram =
                histogram(sizes.getDefinition_level_histogram(), leaf.levels().definition());
    }

    public Field leaf() {
        return leaf;
    }

    /** Entries: values, nulls, and one for each null or empty collection or null struct on the way to the leaf. */
    public long values() {
        return values;
    }

    /** The entries that hold no value, for any of those reasons. */
    public OptionalLong nulls() {
        return nulls == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(nulls);
    }

    public long compressedBytes() {
        return compressedBytes;
    }

    /** Bytes after decompression, still encoded. */
    public long uncompressedBytes() {
        return uncompressedBytes;
    }

    /** Empty when every entry is null, or the statistics are absent or cannot be trusted. */
    public Optional<Bounds> bounds() {
        return Optional.ofNullable(bounds);
    }

    /** An overcount where the number of nulls is unknown. */
    long nonNullValues() {
        return values - Math.max(nulls, 0);
    }

    /** The exact number of elements of a collection around this leaf, if this chunk tells it. */
    OptionalLong elementsOf(Field collection) {
        // An entry either starts an element of the collection, continues one at a deeper level, or marks a gap.
        Field.Levels element = collection.levels();
        long continuing;
        if (leaf.levels().repetition() == element.repetition()) {
            continuing = 0;
        } else if (repetitionHistogram.length > 0) {
            continuing = values - sumBelow(repetitionHistogram, element.repetition() + 1);
        } else {
            return OptionalLong.empty();
        }
        if (definitionHistogram.length > 0) {
            return OptionalLong.of(values - continuing - sumBelow(definitionHistogram, element.definition()));
        }
        boolean everyNullIsAGap =
                nulls == 0 || (nulls != UNKNOWN && leaf.levels().equals(element));
        return everyNullIsAGap ? OptionalLong.of(values - continuing - nulls) : OptionalLong.empty();
    }

    /** Whether the footer alone says little about the width of the values. */
    boolean hidesWidthInDictionary() {
        return leaf.type().getPrimitiveTypeName() == PrimitiveTypeName.BINARY
                && unencodedBytes == UNKNOWN
                && dictionaryOffset != UNKNOWN
                && nonNullValues() > 0;
    }

    long dictionaryOffset() {
        return dictionaryOffset;
    }

    /**
     * The bytes of the non-null values once decoded, without length prefixes.
     *
     * @param dictionaryWidth the mean width of an entry in one of this leaf's dictionaries, or NaN if unknown
     */
    double decodedBytes(double dictionaryWidth) {
        double count = (double) nonNullValues();
        return switch (leaf.type().getPrimitiveTypeName()) {
            case BOOLEAN -> count;
            case INT32, FLOAT -> count * Integer.BYTES;
            case INT64, DOUBLE -> count * Long.BYTES;
            case INT96 -> count * (Long.BYTES + Integer.BYTES);
            case FIXED_LEN_BYTE_ARRAY -> count * leaf.type().getTypeLength();
            case BINARY ->
                unencodedBytes == UNKNOWN ? estimateBinaryBytes(count, dictionaryWidth) : (double) unencodedBytes;
        };
    }

    private double estimateBinaryBytes(double count, double dictionaryWidth) {
        if (count == 0) {
            return 0;
        }
        double stored = Math.max(0, (double) uncompressedBytes - (deltaEncoded ? 0 : count * Integer.BYTES));
        // Dictionaries and shared prefixes store less than they decode to.
        if (dictionaryOffset != UNKNOWN && !Double.isNaN(dictionaryWidth)) {
            return Math.max(stored, count * dictionaryWidth);
        }
        if ((dictionaryOffset != UNKNOWN || deltaEncoded) && bounds instanceof Bounds.OfBytes ends) {
            return Math.max(stored, count * (ends.min().length() + ends.max().length()) / 2);
        }
        return stored;
    }

    /** Old writers leave the dictionary's offset out, or zero, and point at it as if it were the first data page. */
    private static long firstPageOffset(ColumnMetaData metadata) {
        long dictionary = metadata.getDictionary_page_offset();
        long data = metadata.getData_page_offset();
        return dictionary > 0 && dictionary < data ? dictionary : data;
    }

    /** Kept only where it can tell of elements, and only if it accounts for every entry. */
    private long[] histogram(@Nullable List<Long> counts, int maxLevel) {
        if (leaf.levels().repetition() == 0 || counts == null || counts.size() != maxLevel + 1) {
            return NO_HISTOGRAM;
        }
        long[] histogram = new long[counts.size()];
        for (int level = 0; level < histogram.length; level++) {
            histogram[level] = counts.get(level);
        }
        return sumBelow(histogram, histogram.length) == values ? histogram : NO_HISTOGRAM;
    }

    private static long sumBelow(long[] histogram, int endLevel) {
        long sum = 0;
        for (int level = 0; level < endLevel; level++) {
            sum += histogram[level];
        }
        return sum;
    }
}
