package dev.bedroll.spark.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The index against the plain OR that it stands for, with nulls and with empty and inverted intervals. */
class InRegionsTest {
    /** How a number becomes a column, and a constant. */
    private record Type(String column, String constant) {}

    private static final List<Type> CONTIGS = List.of(
            new Type("'chr' || %s", "'chr%d'"),
            new Type("('CHR' || %s) COLLATE UTF8_LCASE", "'chr%d'"),
            new Type("int(%s)", "'%d'"),
            new Type("", ""));

    private static final List<Type> BOUNDS = List.of(
            new Type("int(%s)", "%dL"),
            new Type("%s", "%d"),
            new Type("%s / 2", "%d / 2"),
            new Type("CAST(%s AS DECIMAL(9, 2))", "%d.5"),
            new Type("date_add(DATE'2020-01-01', int(%s))", "string(date_add(DATE'2020-01-01', %d))"),
            new Type("string(%s)", "'%d'"),
            new Type("float(%s)", "%d"));

    static LongStream seeds() {
        return Seeds.first(BOUNDS.size(), 21);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void meansThePlainPredicate(long seed) {
        Random random = Seeds.random(seed);
        SparkSession spark = TestSpark.newSession();
        spark.conf().set("spark.sql.ansi.enabled", random.nextBoolean());
        spark.conf().set("spark.sql.codegen.factoryMode", random.nextBoolean() ? "NO_CODEGEN" : "CODEGEN_ONLY");
        spark.conf().set("spark.sql.codegen.wholeStage", false);
        Type contig = CONTIGS.get((int) (seed % CONTIGS.size()));
        Type bound = BOUNDS.get((int) (seed % BOUNDS.size()));
        String operator = IntervalOperator.values()[(int) (seed % 3)].name();
        String interval = tuple(
                contig.column().formatted("nullif(id % 5, 4)"),
                bound.column().formatted("nullif(id % 97, 7)"),
                bound.column().formatted("nullif(id % 97 + id % 7 - 1, 9)"));
        List<String> regions = new ArrayList<>();
        for (int i = 0; i < RegionIndex.MIN_REGIONS + 2; i++) {
            int start = random.nextInt(90);
            regions.add(tuple(
                    contig.constant().formatted(random.nextInt(3)),
                    bound.constant().formatted(start),
                    i == 0 && seed % 2 == 0
                            ? "NULL"
                            : bound.constant().formatted(Math.max(0, start + random.nextInt(7) - 1))));
        }
        String test = interval + " " + operator + " ";

        Outcome indexed =
                Outcome.of(spark.sql("SELECT id, " + test + "ANY(" + String.join(", ", regions) + ") FROM range(700)"));
        Outcome plain = Outcome.of(spark.sql(
                "SELECT id, " + regions.stream().map(test::concat).collect(joining(" OR ")) + " FROM range(700)"));

        assertThat(indexed.plan().toString()).contains("in_regions");
        assertThat(indexed.decisions().toString()).contains("in an index");
        assertThat(plain.decisions().toString()).doesNotContain("in an index");
        assertThat(indexed.rows()).isEqualTo(plain.rows());
        assertThat(indexed.rows().toString()).contains("true", "false", "null");
    }

    private static String tuple(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(", ", "(", ")"));
    }
}
