package dev.bedroll.spark.prune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that other writers made. */
class ForeignParquetTest {
    private final SparkSession spark = TestSpark.newSession();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsTwoFieldsOfATwoLevelList(boolean vectorized) throws IOException {
        Path file = twoLevelList(TestFolders.create());
        spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
        spark.read().parquet(file.toString()).createOrReplaceTempView("t");

        Outcome outcome = Outcome.checked(spark, "SELECT size(xs), exists(xs, x -> x.b = 2) FROM t");

        assertThat(outcome.rows()).containsExactly("(1,true)");
        assertThat(outcome.readSchemas()).containsExactly(StructType.fromDDL("xs ARRAY<STRUCT<a: INT, b: INT>>"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFieldThatATwoLevelListLacksDoesNotCountAsASecond(boolean vectorized) throws IOException {
        spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
        spark.read()
                .schema("xs ARRAY<STRUCT<a: INT, b: INT, c: STRING, d: INT>>")
                .parquet(twoLevelList(TestFolders.create()).toString())
                .createOrReplaceTempView("t");

        Outcome outcome = Outcome.checked(spark, "SELECT x.b, x.d FROM t LATERAL VIEW explode(xs) v AS x");

        assertThat(outcome.rows()).containsExactly("(2,null)");
        assertThat(outcome.decisions())
                .filteredOn(decision -> decision.feature().equals("prune"))
                .isNotEmpty()
                .allMatch(decision -> decision.taken() == vectorized);
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 300})
    void findsOneTwoLevelListAmongManyFiles(int files) throws IOException {
        Path folder = TestFolders.create();
        String newList = "SELECT array(named_struct('a', 1, 'b', 2, 'c', repeat('c', 99))) AS xs";
        spark.sql(newList).write().mode("overwrite").parquet(folder.toString());
        Path original =
                Path.of(URI.create(spark.read().parquet(folder.toString()).inputFiles()[0]));
        for (int i = 2; i < files; i++) {
            Files.copy(original, folder.resolve(i + ".parquet"));
        }
        twoLevelList(folder);
        spark.read().parquet(folder.toString()).createOrReplaceTempView("t");

        Outcome outcome = Outcome.of(spark.sql("SELECT count_if(exists(xs, x -> x.b = 2)) FROM t"));

        assertThat(outcome.rows()).containsExactly("(" + files + ")");
        assertThat(outcome.readSchemas()).containsExactly(StructType.fromDDL("xs ARRAY<STRUCT<a: INT, b: INT>>"));
    }

    private static Path twoLevelList(Path folder) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("""
                message m { optional group xs (LIST) { repeated group item {
                  required int32 a; required int32 b; required binary c (STRING); } } }
                """);
        Path file = folder.resolve("old.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .build()) {
            Group row = new SimpleGroup(schema);
            row.addGroup("xs").addGroup("item").append("a", 1).append("b", 2).append("c", "c".repeat(99));
            writer.write(row);
        }
        return file;
    }

    @TestFactory
    Stream<DynamicTest> everyLeafReadsAsInStockSpark() throws IOException {
        try (Stream<Path> files = Files.list(TestSpark.realData("parquet-testing"))) {
            return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList().stream()
                    .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> compareLeaves(file)));
        }
    }

    private void compareLeaves(Path file) {
        SparkSession.setActiveSession(spark);
        Throwable unreadable =
                catchThrowable(() -> spark.read().parquet(file.toString()).createOrReplaceTempView("t"));
        if (unreadable != null) {
            assertThatThrownBy(() -> TestSpark.withoutExtension(spark).read().parquet(file.toString()))
                    .hasSameClassAs(unreadable);
            return;
        }
        // A file of hundreds of alike structs would take minutes with a query for each leaf, so columns go together.
        List<List<String>> queries = new ArrayList<>();
        Map<Integer, List<String>> plainLeaves = new TreeMap<>();
        for (StructField column : spark.table("t").schema().fields()) {
            List<List<String>> leaves = new ArrayList<>();
            addLeaves("`" + column.name() + "`", column.dataType(), "", leaves);
            for (int i = 0; i < leaves.size(); i++) {
                if (leaves.get(i).get(1).isEmpty()) {
                    plainLeaves
                            .computeIfAbsent(i, key -> new ArrayList<>())
                            .add(leaves.get(i).get(0));
                } else {
                    queries.add(leaves.get(i));
                }
            }
        }
        plainLeaves.values().forEach(leaves -> queries.add(List.of(String.join(", ", leaves), "")));

        assertThat(queries).isNotEmpty();
        for (List<String> parts : queries) {
            String query = "SELECT " + parts.get(0) + " FROM t" + parts.get(1);
            Throwable stockFailure = catchThrowable(() -> Outcome.stock(spark, query));
            if (stockFailure == null) {
                Outcome.checked(spark, query);
            } else {
                assertThatThrownBy(() -> spark.sql(query).collect(), query).hasSameClassAs(stockFailure);
            }
        }
    }

    /** Adds, for each leaf, its expression and the generators that lead to it. */
    private static void addLeaves(String value, DataType type, String generators, List<List<String>> leaves) {
        String name = "v" + generators.length();
        String explode = generators + " LATERAL VIEW OUTER posexplode(" + value + ") g AS p" + name + ", ";
        if (type instanceof StructType struct) {
            Arrays.stream(struct.fields())
                    .forEach(field ->
                            addLeaves(value + ".`" + field.name() + "`", field.dataType(), generators, leaves));
        } else if (type instanceof ArrayType array) {
            addLeaves(name, array.elementType(), explode + name, leaves);
        } else if (type instanceof MapType map) {
            addLeaves("k" + name, map.keyType(), explode + "k" + name + ", " + name, leaves);
            addLeaves(name, map.valueType(), explode + "k" + name + ", " + name, leaves);
        } else {
            leaves.add(List.of(value, generators));
        }
    }
}
