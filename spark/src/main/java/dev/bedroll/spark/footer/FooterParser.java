package dev.bedroll.spark.footer;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;

/**
 * Decodes footers. It works from the Thrift structures, because Parquet's own model drops {@code sorting_columns}.
 * Thread-safe; files with equal schemas share one.
 */
final class FooterParser {
    private static final int MAX_SHARED_SCHEMAS = 16;

    private final ParquetMetadataConverter converter = new ParquetMetadataConverter();
    private final Map<FileMetaData, FileSchema> schemas = new ConcurrentHashMap<>();

    Footer parse(byte[] bytes) throws BadFooterException {
        try {
            FileMetaData metadata = Util.readFileMetaData(new ByteArrayInputStream(bytes));
            if (metadata.isSetEncryption_algorithm()) {
                throw new IOException("the file has encrypted columns");
            }
            FileSchema schema = schema(metadata);
            List<RowGroup> rowGroups = new ArrayList<>();
            for (org.apache.parquet.format.RowGroup group : metadata.getRow_groups()) {
                rowGroups.add(rowGroup(group, schema, metadata.getCreated_by()));
            }
            return new Footer(schema, rowGroups);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            // Thrift recurses without limit into garbage that looks like nested structures.
            throw new BadFooterException("the footer cannot be decoded", e);
        }
    }

    private FileSchema schema(FileMetaData metadata) throws IOException {
        FileMetaData key = new FileMetaData(metadata.getVersion(), metadata.getSchema(), 0, List.of());
        key.setColumn_orders(metadata.getColumn_orders());
        FileSchema schema = schemas.get(key);
        if (schema == null) {
            schema = new FileSchema(
                    converter.fromParquetMetadata(key).getFileMetaData().getSchema());
            if (schemas.size() < MAX_SHARED_SCHEMAS) {
                schemas.put(key, schema);
            }
        }
        return schema;
    }

    private RowGroup rowGroup(org.apache.parquet.format.RowGroup group, FileSchema schema, String writer)
            throws IOException {
        List<ColumnChunk> chunks = new ArrayList<>(schema.leaves().size());
        long chunkBytes = 0;
        for (Field leaf : schema.leaves()) {
            ColumnMetaData column = group.getColumns().get(leaf.firstLeaf()).getMeta_data();
            if (!column.getPath_in_schema().equals(schema.physicalPath(leaf.firstLeaf()))) {
                throw new IOException("the column chunks are not in the schema's order");
            }
            if (group.getNum_rows() < 0 || column.getNum_values() < 0 || column.getTotal_compressed_size() < 0) {
                throw new IOException("a count is negative");
            }
            chunks.add(new ColumnChunk(
                    leaf, column, converter.fromParquetStatistics(writer, column.getStatistics(), leaf.type())));
            chunkBytes += column.getTotal_compressed_size();
        }
        return new RowGroup(
                offset(group.getColumns().get(0).getMeta_data()),
                group.isSetTotal_compressed_size() ? group.getTotal_compressed_size() : chunkBytes,
                group.getNum_rows(),
                sortOrder(group, schema),
                chunks);
    }

    /** Must agree with how Parquet's reader assigns row groups to splits, which ignores their own offset field. */
    private static long offset(ColumnMetaData firstColumn) {
        return firstColumn.isSetDictionary_page_offset()
                ? Math.min(firstColumn.getDictionary_page_offset(), firstColumn.getData_page_offset())
                : firstColumn.getData_page_offset();
    }

    private static List<SortKey> sortOrder(org.apache.parquet.format.RowGroup group, FileSchema schema) {
        List<SortKey> keys = new ArrayList<>();
        if (group.isSetSorting_columns()) {
            for (SortingColumn key : group.getSorting_columns()) {
                List<String> path = schema.leaves().get(key.getColumn_idx()).path();
                keys.add(new SortKey(path, key.isDescending()));
            }
        }
        return keys;
    }
}
