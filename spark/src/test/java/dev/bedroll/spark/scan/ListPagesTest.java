package dev.bedroll.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.scan.read.Count;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Lists in pages that are put together by hand. */
class ListPagesTest {
    private final SparkSession spark = TestSpark.newSession();
    private final Path path = TestFolders.create().resolve("t");

    /** The tests' heap is 1 GB, and one of Spark's batches would take more than three. */
    @Test
    void longListsAreReadAFewAtATime() throws IOException {
        int[] levels = new int[100_000];
        Arrays.fill(levels, 1, levels.length, 1);
        long[] ones = new long[levels.length];
        Arrays.fill(ones, 1);
        writeList(path, 4096, Collections.nCopies(4096, new ListPage(levels, ones)));
        spark.read().parquet(path.toString()).createOrReplaceTempView("t");

        assertThat(Outcome.of(spark.sql("SELECT count(*), sum(size(a)), sum(element_at(a, -1)) FROM t"))
                        .rows())
                .containsExactly("(4096,409600000,4096)");
    }

    /** Writers without a page index end a page wherever it is full. */
    @Test
    void aRowMayGoOnInLaterPages() throws IOException {
        Random random = Seeds.random(0);
        List<ListPage> pages = new ArrayList<>();
        int rows = 0;
        for (int page = 0; page < 200; page++) {
            int[] levels = random.ints(1 + random.nextInt(12), 0, 9)
                    .map(Integer::signum)
                    .toArray();
            levels[0] = page == 0 ? 0 : levels[0];
            rows += (int) Arrays.stream(levels).filter(level -> level == 0).count();
            pages.add(new ListPage(levels, random.longs(levels.length, 0, 40).toArray()));
        }
        writeList(path, rows, pages);
        spark.read()
                .parquet(path.toString())
                .selectExpr("*", "_metadata.row_index AS i")
                .createOrReplaceTempView("v");

        for (String batchBytes : List.of("1", "100", "16m")) {
            spark.conf().set(Settings.SCAN_MAX_BATCH_BYTES.key(), batchBytes);
            Outcome.checked(spark, "FROM v");
            assertThat(Outcome.checked(spark, "SELECT i, a[0] FROM v").scanned(Count.ELEMENTS_SKIPPED))
                    .isPositive();
        }
    }

    /** The repetition level and the value of each entry. */
    @SuppressWarnings("ArrayRecordComponent")
    private record ListPage(int[] repetitions, long[] values) {}

    @SuppressWarnings("deprecation") // Only the old call writes a page without an index.
    private static void writeList(Path file, int rows, List<ListPage> pages) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { repeated int64 a; }");
        ColumnDescriptor column = schema.getColumns().get(0);
        Map<ListPage, BytesInput> encoded = new IdentityHashMap<>();
        ParquetFileWriter writer = new ParquetFileWriter(
                new LocalOutputFile(file), schema, ParquetFileWriter.Mode.CREATE, 1 << 27, 0, 64, 64, false);
        writer.start();
        writer.startBlock(rows);
        writer.startColumn(
                column, pages.stream().mapToLong(page -> page.values().length).sum(), CompressionCodecName.ZSTD);
        Map<ListPage, Integer> sizes = new IdentityHashMap<>();
        for (ListPage page : pages) {
            if (!encoded.containsKey(page)) {
                byte[] plain = encode(page);
                sizes.put(page, plain.length);
                encoded.put(page, BytesInput.from(Zstd.compress(plain)));
            }
            writer.writeDataPage(
                    page.values().length,
                    sizes.get(page),
                    encoded.get(page),
                    Statistics.createStats(column.getPrimitiveType()),
                    Encoding.RLE,
                    Encoding.RLE,
                    Encoding.PLAIN);
        }
        writer.endColumn();
        writer.endBlock();
        writer.end(Map.of());
    }

    private static byte[] encode(ListPage page) throws IOException {
        ByteBuffer values =
                ByteBuffer.allocate(Long.BYTES * page.values().length).order(ByteOrder.LITTLE_ENDIAN);
        values.asLongBuffer().put(page.values());
        return BytesInput.concat(
                        levels(Arrays.stream(page.repetitions())),
                        levels(Arrays.stream(page.repetitions()).map(any -> 1)),
                        BytesInput.from(values))
                .toInputStream()
                .readAllBytes();
    }

    private static BytesInput levels(IntStream levels) throws IOException {
        var encoder = new RunLengthBitPackingHybridEncoder(1, 64, 1 << 16, new HeapByteBufferAllocator());
        for (int level : levels.toArray()) {
            encoder.writeInt(level);
        }
        BytesInput bytes = encoder.toBytes();
        return BytesInput.concat(BytesInput.fromInt((int) bytes.size()), bytes);
    }
}
