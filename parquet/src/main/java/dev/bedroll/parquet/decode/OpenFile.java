package dev.bedroll.parquet.decode;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;

/** A range of a file whose footer has been read. One stream serves the footer and the pages. */
public final class OpenFile implements Closeable {
    private final Configuration configuration;
    private final Path path;
    private final ParquetReadOptions.Builder options;
    private final DeferredCodecs codecs;
    private final SeekableInputStream stream;
    private final ParquetMetadata footer;

    /** For the row groups whose midpoints are from {@code start} up to {@code end}. */
    public OpenFile(Configuration configuration, Path path, long start, long end) throws IOException {
        this.configuration = configuration;
        this.path = path;
        this.codecs = new DeferredCodecs(HadoopCodecs.newFactory(configuration, 0));
        this.options = HadoopReadOptions.builder(configuration, path)
                .withRange(start, end)
                .withCodecFactory(codecs);
        ParquetReadOptions unfiltered = options.build();
        HadoopInputFile file = HadoopInputFile.fromPath(path, configuration);
        this.stream = file.newStream();
        // This reader holds nothing but the stream, which it closes if it fails.
        this.footer = ParquetFileReader.open(file, unfiltered, stream).getFooter();
    }

    public FileMetaData metadata() {
        return footer.getFileMetaData();
    }

    public boolean isEncrypted() {
        return metadata().getEncryptionType() != FileMetaData.EncryptionType.UNENCRYPTED;
    }

    /** Early writers let the first value of a page take its prefix from the page before. */
    public boolean hasPrefixesAcrossPages() {
        return footer.getBlocks().stream()
                        .flatMap(group -> group.getColumns().stream())
                        .anyMatch(chunk -> chunk.getEncodings().contains(Encoding.DELTA_BYTE_ARRAY))
                && CorruptDeltaByteArrays.requiresSequentialReads(metadata().getCreatedBy(), Encoding.DELTA_BYTE_ARRAY);
    }

    /**
     * May be called once. Closing the result closes this file.
     *
     * @param schema the leaves to fetch
     * @param filter by which row groups and pages may be left out
     * @param withinLists tests on leaves in lists, which parquet-java's own filter refuses. A row group is left out if
     *     no entry passes one of them.
     */
    public RowGroups rowGroups(
            MessageType schema, Optional<FilterPredicate> filter, List<FilterPredicate> withinLists, Buffers buffers)
            throws IOException {
        filter.map(FilterCompat::get).ifPresent(options::withRecordFilter);
        Buffers.Loans loans = buffers.new Loans();
        ParquetReadOptions filtered = options.withAllocator(loans).build();
        ParquetFileReader reader = new ParquetFileReader(configuration, path, footer, filtered, stream);
        return new RowGroups(reader, filtered, codecs, buffers, loans, schema, withinLists);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
