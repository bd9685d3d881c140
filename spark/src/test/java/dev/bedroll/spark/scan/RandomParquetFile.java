package dev.bedroll.spark.scan;

import static java.util.stream.Collectors.joining;

import dev.bedroll.testing.Seeds;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Writes a file of a random schema, with parquet-java itself, so that it has forms that Spark never writes. */
final class RandomParquetFile {
    /** The name of a field stands in for {@code #}. */
    private static final List<String> LEAVES = List.of(
            "int32 #",
            "int32 #",
            "int64 #",
            "binary # (STRING)",
            "binary # (STRING)",
            "binary #",
            "boolean #",
            "float #",
            "double #",
            "int96 #",
            "int32 # (INTEGER(8,true))",
            "int32 # (INTEGER(16,false))",
            "int32 # (INTEGER(32,false))",
            "int64 # (INTEGER(64,false))",
            "int32 # (DATE)",
            "int64 # (TIMESTAMP(MILLIS,true))",
            "int64 # (TIMESTAMP(MICROS,true))",
            "int64 # (TIMESTAMP(MICROS,false))",
            "int32 # (DECIMAL(9,2))",
            "int64 # (DECIMAL(18,2))",
            "binary # (DECIMAL(12,1))",
            "binary # (DECIMAL(30,1))",
            "fixed_len_byte_array(5) #",
            "fixed_len_byte_array(5) # (DECIMAL(11,3))",
            "fixed_len_byte_array(8) # (DECIMAL(18,3))",
            "fixed_len_byte_array(16) # (DECIMAL(38,3))");

    private final Random random;
    private final int nullPercent;
    private final int maxLength;
    private final int distinct;
    private final int rows;
    private final boolean splitsStreams;
    private final MessageType schema;

    RandomParquetFile(Random random) {
        this.random = random;
        this.nullPercent = Seeds.pick(random, List.of(0, 2, 20, 20, 70));
        this.maxLength = Seeds.pick(random, List.of(1, 3, 12));
        this.distinct = Seeds.pick(random, List.of(3, 20, 20, 5000));
        this.rows = Seeds.pick(random, List.of(1, 60, 400));
        this.splitsStreams = random.nextInt(6) == 0;
        this.schema = MessageTypeParser.parseMessageType(
                "message m { required int32 id; " + field("a", 3) + field("b", 2) + field("c", 1) + "}");
    }

    /** Spark's vectorized reader may lack an encoding, and fails on short decimals of varying length. */
    boolean suitsSparksVectors() {
        return !splitsStreams && !schema.toString().contains("DECIMAL(12,1)");
    }

    void write(Path file) throws IOException {
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withWriterVersion(Seeds.pick(random, List.of(WriterVersion.values())))
                .withCompressionCodec(CompressionCodecName.valueOf(
                        Seeds.pick(random, List.of("UNCOMPRESSED", "SNAPPY", "ZSTD", "GZIP", "LZ4_RAW"))))
                .withDictionaryEncoding(random.nextInt(3) > 0)
                .withDictionaryPageSize(Seeds.pick(random, List.of(100, 1 << 20)))
                .withByteStreamSplitEncoding(splitsStreams)
                .withMinRowCountForPageSizeCheck(1)
                .withPageRowCountLimit(Seeds.pick(random, List.of(1, 7, 50, 20_000)))
                .withRowGroupSize((long) Seeds.pick(random, List.of(3000, 20_000, 1 << 27)))
                .build()) {
            for (int id = 0; id < rows; id++) {
                Group row = new SimpleGroup(schema).append("id", id);
                fill(row, 1);
                writer.write(row);
            }
        }
    }

    private String field(String name, int depth) {
        String repetition = random.nextInt(4) == 0 ? "required " : "optional ";
        String group = repetition + "group " + name;
        return switch (depth == 0 ? 0 : random.nextInt(12)) {
            case 0 -> repetition + leaf(name);
            case 1, 2, 3 -> group + fields(depth);
            case 4, 5, 6 -> group + " (LIST) { repeated group list { " + field("element", depth - 1) + "} } ";
            case 7 -> group + " (LIST) { repeated " + leaf("array") + "} ";
            case 8 -> group + " (LIST) { repeated group array" + fields(depth) + "} ";
            default ->
                group + " (MAP) { repeated group key_value { required "
                        + Seeds.pick(random, List.of("int32 key; ", "int64 key; ", "binary key (STRING); "))
                        + field("value", depth - 1) + "} } ";
        };
    }

    private String fields(int depth) {
        return IntStream.range(0, 2 + random.nextInt(2))
                .mapToObj(i -> field("f" + i, random.nextInt(depth)))
                .collect(joining("", " { ", "} "));
    }

    private String leaf(String name) {
        return Seeds.pick(random, LEAVES).replace("#", name) + "; ";
    }

    private void fill(Group group, int firstField) {
        for (Type field :
                group.getType().getFields().subList(firstField, group.getType().getFieldCount())) {
            int count = switch (field.getRepetition()) {
                case REQUIRED -> 1;
                case OPTIONAL -> random.nextInt(100) < nullPercent ? 0 : 1;
                case REPEATED -> random.nextInt(100) < nullPercent ? 0 : 1 + random.nextInt(maxLength);
            };
            for (int i = 0; i < count; i++) {
                if (field.isPrimitive()) {
                    add(group, field.asPrimitiveType());
                } else {
                    fill(group.addGroup(field.getName()), 0);
                }
            }
        }
    }

    /** Small values are common, so that queries find their keys. */
    private void add(Group group, PrimitiveType type) {
        int small = random.nextInt(random.nextBoolean() ? distinct : Math.min(distinct, 20));
        long number = small < 10 ? small : (small % 2 == 0 ? 1 : -1) * 7919L * small;
        String name = type.getName();
        String annotation = String.valueOf(type.getLogicalTypeAnnotation());
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> group.add(name, small % 2 == 0);
            case FLOAT -> group.add(name, number / 4f);
            case DOUBLE -> group.add(name, number / 4d);
            case INT32 -> group.add(name, annotation.matches("INTEGER.(8|16).*|DATE") ? small % 100 : (int) number);
            case INT64 -> group.add(name, annotation.equals("null") && small > 15 ? number * number * number : number);
            case INT96 -> group.add(name, new NanoTime(2_440_588 + small, Math.abs(number) * 1000));
            case BINARY ->
                group.add(
                        name,
                        annotation.startsWith("DECIMAL")
                                ? Binary.fromConstantByteArray(
                                        BigInteger.valueOf(number).toByteArray())
                                : Binary.fromString(small == 0 ? "" : "k" + number + "é".repeat(small / 10 % 9)));
            case FIXED_LEN_BYTE_ARRAY -> {
                byte[] wide = ByteBuffer.allocate(16)
                        .putLong(number >> 63)
                        .putLong(number)
                        .array();
                group.add(name, Binary.fromConstantByteArray(wide, 16 - type.getTypeLength(), type.getTypeLength()));
            }
        }
    }
}
