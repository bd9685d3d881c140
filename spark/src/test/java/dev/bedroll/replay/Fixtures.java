package dev.bedroll.replay;

import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;

/** The tables and functions that Spark's SQL tests take for granted. */
final class Fixtures {
    private static final String WISCONSIN = "unique1 INT, unique2 INT, two INT, four INT, ten INT, twenty INT,"
            + " hundred INT, thousand INT, twothousand INT, fivethous INT, tenthous INT, odd INT, even INT,"
            + " stringu1 STRING, stringu2 STRING, string4 STRING";

    private final SparkSession writer = TestSpark.newSession(List.of());
    private final Path folder = TestFolders.create();
    private final Map<String, String> schemas = new HashMap<>();

    Fixtures(Path testData) throws IOException {
        store("testdata", writer.sql("SELECT int(id) AS key, string(id) AS value FROM range(1, 101)"));
        store(
                "arraydata",
                writer.sql("SELECT sequence(int(id), int(id) + 2) AS arraycol,"
                        + " array(arraycol) AS nestedarraycol FROM range(1, 3)"));
        store(
                "mapdata",
                writer.sql("SELECT map_from_entries(transform(sequence(1, 6 -"
                        + " int(id)), k -> (k, chr(96 + k) || id))) AS mapcol" + " FROM range(1, 6)"));
        store("aggtest", tabSeparated(testData.resolve("postgresql/agg.data"), "a INT, b FLOAT"));
        store("onek", tabSeparated(testData.resolve("postgresql/onek.data"), WISCONSIN));
        store("tenk1", tabSeparated(testData.resolve("postgresql/tenk.data"), WISCONSIN));
    }

    private Dataset<Row> tabSeparated(Path file, String schema) throws IOException {
        return writer.read()
                .schema(schema)
                .option("sep", "\t")
                .csv(writer.createDataset(Files.readAllLines(file), Encoders.STRING()));
    }

    private void store(String table, Dataset<Row> rows) {
        rows.coalesce(1).write().parquet(folder.resolve(table).toString());
        schemas.put(table, rows.schema().asNullable().toDDL());
    }

    void install(SparkSession spark, SqlTestFile file) {
        schemas.forEach((table, schema) -> {
            if (file.mentions(table)) {
                spark.sql("CREATE TABLE %s (%s) USING parquet LOCATION '%s'"
                        .formatted(table, schema, folder.resolve(table)));
            }
        });
        if (file.name().startsWith("udf/")) {
            define(
                    spark,
                    "udf",
                    arguments -> cast(
                            cast(arguments.head(), DataTypes.StringType),
                            arguments.head().dataType()));
        }
        if (file.name().contains("postgreSQL/")) {
            define(spark, "booleq", arguments -> new EqualTo(arguments.head(), arguments.last()));
            define(spark, "boolne", arguments -> new Not(new EqualTo(arguments.head(), arguments.last())));
            define(spark, "vol", arguments -> arguments.head());
        }
    }

    private static Expression cast(Expression value, DataType type) {
        return new Cast(value, type, Option.empty());
    }

    private static void define(SparkSession spark, String name, Function1<Seq<Expression>, Expression> call) {
        spark.sessionState().functionRegistry().createOrReplaceTempFunction(name, call, "scala_udf");
    }
}
