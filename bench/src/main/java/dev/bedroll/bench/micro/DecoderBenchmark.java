package dev.bedroll.bench.micro;

import dev.bedroll.cli.engine.EmbeddedSpark;
import dev.bedroll.parquet.decode.Buffers;
import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.parquet.decode.Nesting;
import dev.bedroll.parquet.decode.OpenFile;
import dev.bedroll.parquet.decode.RowGroups;
import dev.bedroll.parquet.decode.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for one value of an uncompressed file, in each encoding. It includes reading the file. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(DecoderBenchmark.VALUES)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class DecoderBenchmark {
    static final int VALUES = 4_000_000;

    /** A leaf, and the way to have parquet-java write it. */
    public enum Stored {
        PLAIN_LONGS("required int64"),
        DICTIONARY_LONGS("required int64"),
        DELTA_LONGS("required int64"),
        SPLIT_DOUBLES("required double"),
        PLAIN_BOOLEANS("required boolean"),
        PLAIN_STRINGS("required binary"),
        DICTIONARY_STRINGS("required binary"),
        DELTA_STRINGS("required binary"),
        PLAIN_LONGS_WITH_NULLS("optional int64"),
        PLAIN_LONGS_IN_LISTS("repeated int64");

        private final String field;

        Stored(String field) {
            this.field = field;
        }
    }

    @Param
    public Stored stored;

    private final Configuration configuration = new Configuration();
    private final Buffers buffers = new Buffers();
    private MessageType schema;
    private Path file;

    @Setup
    public void write() throws IOException {
        schema = MessageTypeParser.parseMessageType("message m { " + stored.field + " v; }");
        file = EmbeddedSpark.temporaryFolder().resolve(stored + ".parquet");
        Type.Repetition repetition = schema.getType(0).getRepetition();
        Random random = new Random(0);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withWriterVersion(
                        stored.name().startsWith("DELTA") ? WriterVersion.PARQUET_2_0 : WriterVersion.PARQUET_1_0)
                .withDictionaryEncoding(stored.name().startsWith("DICTIONARY"))
                .withByteStreamSplitEncoding(true)
                .build()) {
            for (int written = 0; written < VALUES; ) {
                Group row = new SimpleGroup(schema);
                int length = repetition == Type.Repetition.REPEATED ? 1 + random.nextInt(16) : 1;
                for (int i = 0; i < length && written < VALUES; i++, written++) {
                    if (repetition != Type.Repetition.OPTIONAL || random.nextInt(5) > 0) {
                        add(row, random.nextInt(1000));
                    }
                }
                writer.write(row);
            }
        }
    }

    private void add(Group row, long number) {
        switch (schema.getType(0).asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> row.add(0, number % 2 == 0);
            case DOUBLE -> row.add(0, number / 7d);
            case BINARY -> row.add(0, "value " + number);
            default -> row.add(0, number);
        }
    }

    @Benchmark
    public long decode() throws IOException {
        Leaf leaf = new Leaf(schema.getColumns().get(0));
        Runs rows = new Runs();
        long values = 0;
        try (OpenFile open =
                        new OpenFile(configuration, new org.apache.hadoop.fs.Path(file.toUri()), 0, Files.size(file));
                RowGroups groups = open.rowGroups(schema, Optional.empty(), List.of(), buffers)) {
            while (groups.next()) {
                Nesting nesting = groups.open(List.of(leaf), false).get(0);
                while (groups.addRows(4096, rows)) {
                    int count = nesting.choose(rows, 1 << 24);
                    nesting.keepRows(count);
                    leaf.read();
                    values += leaf.values().size();
                    rows.dropFirst(count);
                }
            }
        }
        return values;
    }
}
