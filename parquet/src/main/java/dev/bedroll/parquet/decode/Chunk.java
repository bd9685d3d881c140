package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** The pages and the dictionary of one leaf in one row group. */
final class Chunk {
    /** A page may always be this large, as some writers get the size of a chunk wrong. */
    private static final int PLAUSIBLE_BYTES = 1 << 24;

    final int maxRepetition;
    final int maxDefinition;
    final DeferredCodecs codecs;
    final Buffers buffers;

    private final RowGroups group;
    private final ColumnDescriptor column;
    private final ColumnChunkMetaData metadata;
    private final PageReader reader;
    private final Values values;
    private @Nullable OffsetIndex index;
    private @Nullable Values dictionary;
    private @Nullable Page first;
    private int pagesRead;
    private long entriesRead;

    /** Decoded values go to {@code values}. */
    Chunk(RowGroups group, ColumnDescriptor column, Values values) {
        this.maxRepetition = column.getMaxRepetitionLevel();
        this.maxDefinition = column.getMaxDefinitionLevel();
        this.codecs = group.codecs;
        this.buffers = group.buffers;
        this.group = group;
        this.column = column;
        this.metadata = group.metadata(column);
        this.reader = group.pages(column);
        this.values = values;
    }

    /** Lets rows be found without counting those in the pages before, if the file has an index. */
    void readIndex() throws IOException {
        index = group.offsetIndex(metadata);
    }

    /** The first page that may still be needed. */
    Page first() {
        if (first == null) {
            first = readPage();
            require(first != null, "its column is empty");
        }
        return requireNonNull(first);
    }

    void dropBefore(long entry) {
        Page page = first();
        for (; page.endEntry() <= entry; page = page.requireNext()) {
            page.release();
        }
        first = page;
    }

    /** Gives back the buffers of the pages that were read. */
    void release() {
        for (Page page = first; page != null; page = page.nextIfRead()) {
            page.release();
        }
    }

    @Nullable
    Page readPage() {
        DataPage page = reader.readPage();
        if (page == null) {
            return null;
        }
        int entries = page.getValueCount();
        require(entries >= 0 && entries <= metadata.getValueCount(), "it has more values than its column");
        long firstRow = page.getFirstRowIndex().orElse(pagesRead == 0 ? 0L : Page.UNKNOWN);
        int rows = page.getFirstRowIndex().isPresent() ? page.getIndexRowCount().orElseThrow() : Page.UNKNOWN;
        if (index != null) {
            require(pagesRead < index.getPageCount(), "it is not in its index");
            firstRow = index.getFirstRowIndex(pagesRead);
            rows = Math.toIntExact(index.getLastRowIndex(pagesRead, group.rowCount()) + 1 - firstRow);
        }
        // Outside of lists entries are rows, and keep their numbers when pages are left out.
        long firstEntry = maxRepetition == 0 ? page.getFirstRowIndex().orElse(entriesRead) : entriesRead;
        pagesRead++;
        entriesRead = firstEntry + entries;
        try {
            DeferredCodecs.Stored stored =
                    codecs.stored(page instanceof DataPageV1 v1 ? v1.getBytes() : ((DataPageV2) page).getData());
            return new Page(this, page, plausible(stored), firstEntry, firstRow, rows);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private DeferredCodecs.Stored plausible(DeferredCodecs.Stored page) {
        require(
                page.size >= 0 && page.size <= Math.max(PLAUSIBLE_BYTES, metadata.getTotalUncompressedSize()),
                "it is larger than its column");
        return page;
    }

    Values.Decoder decoder(Encoding encoding, Bytes page) {
        return encoding.usesDictionary() ? values.decoder(page, dictionary()) : values.decoder(encoding, page);
    }

    private Values dictionary() {
        if (dictionary == null) {
            DictionaryPage page = reader.readDictionaryPage();
            require(page != null, "its dictionary is missing");
            try {
                DeferredCodecs.Stored stored = plausible(codecs.stored(page.getBytes()));
                int count = page.getDictionarySize();
                require(count >= 0 && count <= stored.size + 2L, "its dictionary has too few values");
                dictionary = Values.of(column.getPrimitiveType());
                dictionary
                        .decoder(Encoding.PLAIN, stored.decompress(new byte[stored.size + Bytes.PADDING]))
                        .read(count);
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
        return dictionary;
    }

    static ParquetDecodingException unreadable(IOException cause) {
        return new ParquetDecodingException("A page cannot be read", cause);
    }
}
