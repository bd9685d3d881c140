package dev.bedroll.spark.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.columnar.STRUCT;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** A JSON reader that is asked for fewer fields must recover from bad input as it did when asked for all. */
class DamagedJsonTest {
    private static final String RECORD =
            "{'id':#,'b':[{'z':'text','x':1,'n':{'p':[1,2],'q':3},'y':2},{'x':3,'i':4,'y':5}],"
                    + "'s':{'i':6,'x':7,'n':{'q':8},'y':9}}";
    private static final String STRUCT = "STRUCT<x: INT, y: INT, z: STRING, i: INT, n: STRUCT<p: ARRAY<INT>, q: INT>>";
    private static final List<String> VALUES =
            List.of("'bad'", "[1,'a',{}]", "{'x':0}", "[{'x':0}]", "1.5", "null", "99999999999");
    private static final List<String> DAMAGE = List.of("", "", "'", "{", "}", "[", "]", ",", ":", "tru");

    @Test
    void givesTheSameRows() throws IOException {
        Random random = Seeds.random(0);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            String line = RECORD;
            int at = 8 + random.nextInt(line.length() - 8);
            line = switch (random.nextInt(3)) {
                case 0 -> line.substring(0, at);
                case 1 -> line.substring(0, at) + line.substring(at).replaceFirst("\\d", Seeds.pick(random, VALUES));
                default -> line.substring(0, at) + Seeds.pick(random, DAMAGE) + line.substring(at + random.nextInt(2));
            };
            lines.add(line.replace("#", Integer.toString(i)).replace('\'', '"'));
        }
        Path file = Files.write(TestSpark.newFolder().resolve("damaged.json"), lines);
        SparkSession spark = TestSpark.newSession();
        spark.read()
                .schema("id INT, b ARRAY<" + STRUCT + ">, s " + STRUCT)
                .json(file.toString())
                .createOrReplaceTempView("t");

        Outcome outcome = Outcome.checked(spark, "SELECT id, b.x, b.y, s.x, s.y FROM t");

        String read = "STRUCT<x: INT, y: INT, n: STRUCT<p: ARRAY<INT>>>";
        assertThat(outcome.readSchemas())
                .containsExactly(StructType.fromDDL("id INT, b ARRAY<" + read + ">, s " + read));
    }
}
