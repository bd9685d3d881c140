package dev.bedroll.parquet.decode;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.Predicate;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.filter2.dictionarylevel.DictionaryFilter;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.statisticslevel.StatisticsFilter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Walks the row groups of a file that parquet-java's filters leave, and gives their rows and pages to leaves. */
public final class RowGroups implements Closeable {
    final DeferredCodecs codecs;
    final Buffers buffers;

    private final ParquetFileReader reader;
    private final Buffers.Loans loans;
    private final MessageType schema;
    private final List<Integer> wanted = new ArrayList<>();
    private final Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
    private final List<Chunk> opened = new ArrayList<>();
    private int nextWanted;
    private @Nullable BlockMetaData group;
    private @Nullable PageReadStore pages;
    /** The rows that a page index leaves, if it leaves any out. */
    private PrimitiveIterator.@Nullable OfLong remainingRows;

    private long nextRow;

    RowGroups(
            ParquetFileReader reader,
            ParquetReadOptions options,
            DeferredCodecs codecs,
            Buffers buffers,
            Buffers.Loans loans,
            MessageType schema,
            List<FilterPredicate> withinLists) {
        this.codecs = codecs;
        this.buffers = buffers;
        this.loans = loans;
        this.reader = reader;
        this.schema = schema;
        reader.setRequestedSchema(schema);
        List<BlockMetaData> groups = reader.getRowGroups();
        for (int i = 0; i < groups.size(); i++) {
            BlockMetaData candidate = groups.get(i);
            Predicate<FilterPredicate> rulesOut =
                    test -> (options.useStatsFilter() && StatisticsFilter.canDrop(test, candidate.getColumns()))
                            || (options.useDictionaryFilter()
                                    && DictionaryFilter.canDrop(
                                            test, candidate.getColumns(), reader.getDictionaryReader(candidate)));
            if (candidate.getRowCount() > 0 && withinLists.stream().noneMatch(rulesOut)) {
                wanted.add(i);
            }
        }
        codecs.defer();
    }

    /** How many row groups the tests within lists have left out. */
    public int skipped() {
        return reader.getRowGroups().size() - wanted.size();
    }

    /** Moves to the next row group, if there is one. */
    public boolean next() throws IOException {
        closePages();
        while (pages == null && nextWanted < wanted.size()) {
            int index = wanted.get(nextWanted++);
            group = reader.getRowGroups().get(index);
            pages = reader.readFilteredRowGroup(index);
        }
        if (pages == null) {
            return false;
        }
        chunks.clear();
        requireNonNull(group).getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
        remainingRows = pages.getRowIndexes().orElse(null);
        nextRow = 0;
        return true;
    }

    /**
     * Points {@code leaves} at this row group.
     *
     * @param maySkip whether it is worth reading an index, to pass over pages
     * @return what chooses their entries
     */
    public List<Nesting> open(List<Leaf> leaves, boolean maySkip) throws IOException {
        Map<List<String>, List<Leaf>> byList = new LinkedHashMap<>();
        for (Leaf leaf : leaves) {
            List<String> list = innermostList(leaf.column());
            // Where pages are left out, the leaves of a list no longer count their entries alike.
            List<String> key = remainingRows == null || list.isEmpty()
                    ? list
                    : List.of(leaf.column().getPath());
            byList.computeIfAbsent(key, any -> new ArrayList<>()).add(leaf);
        }
        List<Nesting> nestings = new ArrayList<>();
        for (List<Leaf> siblings : byList.values()) {
            Nesting nesting = new Nesting(siblings);
            siblings.forEach(leaf -> leaf.open(this, nesting));
            siblings.forEach(leaf -> opened.add(leaf.chunk()));
            if (maySkip && remainingRows == null && nesting.depth() > 0) {
                siblings.get(0).chunk().readIndex();
            }
            nestings.add(nesting);
        }
        return nestings;
    }

    private List<String> innermostList(ColumnDescriptor column) {
        String[] path = column.getPath();
        while (path.length > 0 && !schema.getType(path).isRepetition(Type.Repetition.REPEATED)) {
            path = Arrays.copyOf(path, path.length - 1);
        }
        return List.of(path);
    }

    /** Fills {@code into} up with the next rows of this row group, counted from its start. False if it stays empty. */
    public boolean addRows(int max, Runs into) {
        if (remainingRows == null) {
            int added = (int) Math.min(max - into.total(), rowCount() - nextRow);
            into.add(nextRow, added);
            nextRow += added;
        } else {
            while (into.total() < max && remainingRows.hasNext()) {
                into.add(remainingRows.nextLong(), 1);
            }
        }
        return into.total() > 0;
    }

    /** How many rows the file has before this row group. */
    public long rowsBefore() {
        return requireNonNull(pages).getRowIndexOffset().orElseThrow();
    }

    long rowCount() {
        return requireNonNull(group).getRowCount();
    }

    ColumnChunkMetaData metadata(ColumnDescriptor column) {
        return requireNonNull(chunks.get(ColumnPath.get(column.getPath())), "a row group lacks a column");
    }

    PageReader pages(ColumnDescriptor column) {
        return requireNonNull(pages).getPageReader(column);
    }

    @Nullable
    OffsetIndex offsetIndex(ColumnChunkMetaData chunk) throws IOException {
        return reader.readOffsetIndex(chunk);
    }

    private void closePages() {
        if (pages != null) {
            pages.close();
            pages = null;
            opened.forEach(Chunk::release);
            opened.clear();
            loans.reclaim();
        }
    }

    @Override
    public void close() throws IOException {
        try (reader) {
            closePages();
        }
    }
}
