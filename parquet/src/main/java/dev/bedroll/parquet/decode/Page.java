package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.jspecify.annotations.Nullable;

/** A data page of either version. Each of its parts is decoded when it is first asked for, or never. */
final class Page {
    static final int UNKNOWN = -1;

    final long firstEntry;
    final int entries;
    final DeferredCodecs.Stored stored;
    /** Of the first row that starts here. Known from an index, or else once the rows before are counted. */
    long firstRow;

    private final Chunk chunk;
    private final DataPage page;
    private final boolean isIndexed;
    private int rows;
    private @Nullable Page next;

    private final List<byte[]> borrowed = new ArrayList<>();
    private @Nullable Parts parts;
    private @Nullable Ints rowStarts;
    private byte @Nullable [] repetitions;
    private byte @Nullable [] definitions;
    private boolean knowsDefinitions;
    private Values.@Nullable Decoder decoder;
    private int entriesRead;

    /** A page of version 2 has its levels apart, so that its values may stay compressed. */
    private record Parts(
            Bytes repetitions, Bytes definitions, @Nullable Bytes values) {}

    Page(Chunk chunk, DataPage page, DeferredCodecs.Stored stored, long firstEntry, long firstRow, int rows) {
        this.chunk = chunk;
        this.page = page;
        this.stored = stored;
        this.firstEntry = firstEntry;
        this.entries = page.getValueCount();
        this.firstRow = firstRow;
        this.rows = rows;
        this.isIndexed = rows != UNKNOWN;
    }

    long endEntry() {
        return firstEntry + entries;
    }

    /** Null after the last. */
    @Nullable
    Page next() {
        if (next == null) {
            next = chunk.readPage();
        }
        return next;
    }

    @Nullable
    Page nextIfRead() {
        return next;
    }

    Page requireNext() {
        Page following = next();
        require(following != null, "its column has fewer rows than its row group");
        return requireNonNull(following);
    }

    /** Only without an index may a row go on in the next page. */
    boolean endsWithARow() {
        return isIndexed;
    }

    int rows() {
        return rows == UNKNOWN ? rowStarts().size() - 1 : rows;
    }

    /** The entries at which rows start, and then the number of entries. Only for a leaf in a list. */
    Ints rowStarts() {
        if (rowStarts == null) {
            Ints starts = new Ints();
            if (chunk.maxRepetition == 1) {
                Levels.findZeroBits(parts().repetitions, entries, starts);
            } else {
                Levels.findAtMost(repetitions(), entries, 0, starts);
            }
            starts.add(entries);
            require(!isIndexed || (starts.size() - 1 == rows && starts.array()[0] == 0), "its index is wrong");
            rows = starts.size() - 1;
            rowStarts = starts;
        }
        return rowStarts;
    }

    byte[] repetitions() {
        if (repetitions == null) {
            repetitions = decode(parts().repetitions, chunk.maxRepetition);
        }
        return repetitions;
    }

    /** Null if every entry has a value. */
    byte @Nullable [] definitions() {
        if (!knowsDefinitions && chunk.maxDefinition > 0) {
            Bytes encoded = parts().definitions;
            definitions =
                    Levels.areAll(encoded, chunk.maxDefinition, entries) ? null : decode(encoded, chunk.maxDefinition);
        }
        knowsDefinitions = true;
        return definitions;
    }

    private byte[] decode(Bytes encoded, int max) {
        byte[] levels = borrow(entries);
        Levels.decode(encoded, max, entries, levels);
        return levels;
    }

    /** Adds the values of some entries, which come after those read before, to the chunk's. */
    void readValues(int from, int to) {
        int count = valuesIn(from, to);
        if (count == 0) {
            return;
        }
        if (decoder == null) {
            Bytes values = parts().values == null ? stored.decompress(borrow(stored.size)) : parts().values;
            decoder = chunk.decoder(
                    page instanceof DataPageV1 v1 ? v1.getValueEncoding() : ((DataPageV2) page).getDataEncoding(),
                    requireNonNull(values));
        }
        if (from > entriesRead) {
            decoder.skip(valuesIn(entriesRead, from));
        }
        decoder.read(count);
        entriesRead = to;
    }

    private int valuesIn(int from, int to) {
        byte[] levels = definitions();
        return levels == null ? to - from : Levels.countAtLeast(levels, from, to, chunk.maxDefinition);
    }

    private Parts parts() {
        if (parts == null) {
            if (page instanceof DataPageV1 v1) {
                Bytes all = stored.decompress(borrow(stored.size));
                parts = new Parts(
                        levelsAtStart(all, v1.getRlEncoding(), chunk.maxRepetition),
                        levelsAtStart(all, v1.getDlEncoding(), chunk.maxDefinition),
                        all);
            } else {
                DataPageV2 v2 = (DataPageV2) page;
                parts = new Parts(copy(v2.getRepetitionLevels()), copy(v2.getDefinitionLevels()), null);
            }
        }
        return parts;
    }

    private static Bytes levelsAtStart(Bytes page, Encoding encoding, int max) {
        if (max > 0 && encoding != Encoding.RLE) {
            throw Values.unsupported(encoding);
        }
        return max == 0 ? page.part(0) : page.prefixedPart();
    }

    private Bytes copy(BytesInput levels) {
        try {
            DeferredCodecs.Stored plain = chunk.codecs.stored(levels);
            return plain.decompress(borrow(plain.size));
        } catch (IOException e) {
            throw Chunk.unreadable(e);
        }
    }

    private byte[] borrow(int length) {
        byte[] buffer = chunk.buffers.take(length);
        borrowed.add(buffer);
        return buffer;
    }

    /** Forgets what was decoded. Slices of this page are invalid from then on. */
    void release() {
        borrowed.forEach(chunk.buffers::giveBack);
        borrowed.clear();
        parts = null;
        rowStarts = null;
        repetitions = null;
        definitions = null;
        knowsDefinitions = false;
        decoder = null;
        entriesRead = 0;
    }
}
