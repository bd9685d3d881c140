package dev.bedroll.fuzz;

import dev.bedroll.testing.RandomNested;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A few small tables, each with a key, an interval and nested columns, in a random format and layout. */
final class RandomTables {
    private static final List<DataType> LEAVES = Stream.of(
                    "INT", "INT", "INT", "STRING", "STRING", "DOUBLE", "BOOLEAN", "DATE", "DECIMAL(30, 5)", "BINARY")
            .map(DataType::fromDDL)
            .toList();
    private static final int TABLES = 3;

    /** {@code recipe} says how it was made. */
    record Table(String name, StructType schema, int rows, String recipe) {}

    final List<Table> tables = new ArrayList<>();

    /** Writes the tables, and makes them views in each session. */
    RandomTables(Random random, List<SparkSession> sessions) {
        for (int i = 0; i < TABLES; i++) {
            tables.add(create("t" + i, random, sessions));
        }
    }

    private static Table create(String name, Random random, List<SparkSession> sessions) {
        RandomNested nested = new RandomNested(random, LEAVES);
        StructType columns = new StructType()
                .add("b", DataTypes.createArrayType(nested.struct(2)))
                .add("x", nested.type(3))
                .add("y", nested.type(2));
        int rows = 10 + random.nextInt(30);
        String query = ("SELECT id, IF(id %% 9 = 4, NULL, int(pmod(hash(id), %d))) AS k,"
                        + " CAST(IF(id %% 11 = 7, NULL, %s) AS %s) AS s, s + %s AS e, %s,"
                        + " int(id DIV 14) AS p FROM range(0, %d, 1, %d)")
                .formatted(
                        1 + random.nextInt(4),
                        Seeds.pick(random, List.of("id * 2", "id + 30", "pmod(hash(id, 1), 50) - 5")),
                        Seeds.pick(random, List.of("INT", "BIGINT")),
                        Seeds.pick(random, List.of("3", "pmod(hash(id, 2), 7) - 1", "IF(id % 8 = 0, 1000, 2)")),
                        RandomNested.values(columns),
                        rows,
                        1 + random.nextInt(2));
        String format = Seeds.pick(random, List.of("parquet", "parquet", "parquet", "parquet", "orc", "json"));
        String[] partitioning = random.nextInt(4) == 0 ? new String[] {"p"} : new String[0];
        boolean padded = format.equals("parquet") && partitioning.length == 0 && random.nextInt(4) == 0;
        Map<String, String> settings = Map.of(
                "spark.sql.mapKeyDedupPolicy",
                "LAST_WIN",
                "spark.sql.sources.useV1SourceList",
                random.nextInt(5) == 0 ? "" : format,
                "spark.sql.parquet.writeLegacyFormat",
                Boolean.toString(random.nextInt(6) == 0),
                "parquet.block.row.count.limit",
                padded ? "25000" : Seeds.pick(random, List.of("4", "1000")));
        String folder = TestFolders.create().resolve(name).toString();
        SparkSession writer = sessions.get(0);
        // JSON has only strings for the keys of a map.
        String stored = format.equals("json") && columns.catalogString().contains("map<") ? "parquet" : format;
        StructType schema = TestSpark.with(writer, settings, () -> {
            Dataset<Row> data = writer.sql(query);
            (padded ? pad(data) : data)
                    .write()
                    .format(stored)
                    .partitionBy(partitioning)
                    .save(folder);
            return data.schema().asNullable();
        });
        for (SparkSession spark : sessions) {
            TestSpark.with(spark, settings, () -> {
                Dataset<Row> files = spark.read().format(stored).schema(schema).load(folder);
                (padded ? files.where("id DIV 1000 = 0") : files).createOrReplaceTempView(name);
                return name;
            });
        }
        return new Table(
                name,
                schema,
                rows,
                "%s is %s partitioned by %s with %s, from%n  %s"
                        .formatted(
                                name,
                                padded ? "padded parquet" : stored,
                                List.of(partitioning),
                                new TreeMap<>(settings),
                                query));
    }

    /** Only a file with much work in it is split. Its view hides the added rows. */
    private static Dataset<Row> pad(Dataset<Row> data) {
        Dataset<Row> padding = data.sparkSession().range(50_000).selectExpr("1000L AS id");
        return data.where("id % 3 = 0")
                .unionByName(padding, true)
                .union(data.where("id % 3 = 1"))
                .unionByName(padding, true)
                .union(data.where("id % 3 = 2"))
                .coalesce(1);
    }
}
