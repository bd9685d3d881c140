package dev.bedroll.spark.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bedroll.spark.catalyst.Errors;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestSpark;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL additions under random spellings and random damage. */
@Timeout(300)
class ParserFuzzTest {
    private static final int STATEMENTS_PER_SEED = 250;
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|`[^`]*`|\\w+|[<>=!-]+|\\S");
    private static final List<String> WORDS =
            List.of(("INTERSECTS CONTAINS WITHIN intersects `within` interval INTERVAL t.interval ANY"
                            + " UNNEST WITH ORDINALITY LATERAL LEFT JOIN ON TRUE AS NOT AND GROUP"
                            + " ( ) ( ) , . ; ? :p * - ' ` /* -- 1 NULL s a m"
                            + " 'chr1:1-9' 'chr1:9-1' 'chr1:99999999999999999999' ':' '' 😀")
                    .split(" "));
    private static final List<String> GAPS =
            List.of(" ", " ", "\n", "\t ", " /* within (😀, 'x') */ ", " -- intersects (\r\n");

    /** Each test, and the plain predicate that it means. */
    private static final Map<String, String> TESTS = new TreeMap<>(Map.of(
            "(s, e) INTERSECTS (1, 5)", "s < 5 AND 1 < e",
            "(s, e) INTERSECTS (e, s)", "s < s AND e < e",
            "(s + 1, abs(e)) CONTAINS (s, e)", "s + 1 <= s AND e <= abs(e)",
            "((s), e) WITHIN (-1, (9))", "-1 <= s AND e <= 9",
            "(chrom, s, e) INTERSECTS (chrom, 2, 7)", "chrom = chrom AND s < 7 AND 2 < e"));

    private static final List<String> PLACES = List.of(
            "SELECT # FROM t",
            "SELECT 1, # AS within FROM t",
            "SELECT s FROM t WHERE #",
            "SELECT s FROM t WHERE s > 0 OR NOT #",
            "SELECT CASE WHEN # THEN 1 END, contains(chrom, 'intersects') FROM t contains",
            "SELECT count_if(#), percentile_cont(0.5) WITHIN GROUP (ORDER BY s) FROM t",
            "SELECT filter(a, x -> #) FROM t",
            "SELECT id FROM t JOIN range(1, 5) within (id) ON #",
            "SELECT s FROM t ORDER BY #, e",
            "WITH intersects (n) AS (SELECT s FROM t WHERE #) SELECT n FROM intersects",
            "SELECT s FROM t, VALUES (1, 2), (3, 4) contains (p, q) WHERE #",
            "FROM t |> WHERE # |> SELECT s");

    private static final List<String> OTHERS = List.of(
            "SELECT s FROM t WHERE interval INTERSECTS ANY('chr1:1-9', 'chr2:5')",
            "SELECT 1 FROM t x JOIN t y ON x.interval WITHIN y.interval",
            "SELECT (s, e) intersects, (e, s) contains, interval '1' day within FROM t",
            "SELECT u.x FROM t CROSS JOIN UNNEST(a) AS u",
            "SELECT v, n FROM t, UNNEST(a, m) WITH ORDINALITY AS u(v, k, w, n)",
            "SELECT v FROM t LEFT JOIN UNNEST(a) AS u(v) ON TRUE",
            "SELECT v FROM t, LATERAL UNNEST(a) AS u(v) WHERE EXISTS"
                    + " (SELECT 1 FROM range(1) z, UNNEST(a) AS w(y) WHERE y = v)");

    private final SparkSession stock = withTable(TestSpark.newSession(List.of()));
    private final SparkSession bedroll = withTable(TestSpark.newSession());

    static LongStream seeds() {
        return Seeds.first(1, 2);
    }

    private static SparkSession withTable(SparkSession spark) {
        spark.createDataFrame(
                        List.<Row>of(),
                        StructType.fromDDL("chrom STRING, start LONG, end LONG, s INT, e INT, a"
                                + " ARRAY<STRUCT<x: INT>>, m MAP<INT, INT>"))
                .createOrReplaceTempView("t");
        return spark;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anOperatorMeansItsPredicateHoweverItIsSpelt(long seed) {
        Random random = Seeds.random(seed);
        for (int i = 0; i < STATEMENTS_PER_SEED; i++) {
            String place = Seeds.pick(random, PLACES);
            String test = Seeds.pick(random, List.copyOf(TESTS.keySet()));
            String sql = tokens(place.replace("|>", "PIPE").replace("0.5", "1").replace("#", test)).stream()
                    .map(token ->
                            (random.nextBoolean() ? token : token.toLowerCase(Locale.ROOT)) + Seeds.pick(random, GAPS))
                    .collect(joining())
                    .replaceAll("(?i)pipe", "|>");

            assertThat(meaning(bedroll, sql))
                    .as(sql)
                    .isEqualTo(meaning(stock, place.replace("0.5", "1").replace("#", "(" + TESTS.get(test) + ")")));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damagedSqlKeepsSparksMeaningOrGetsAProperError(long seed) {
        Random random = Seeds.random(seed);
        int accepted = 0;
        for (int i = 0; i < 4 * STATEMENTS_PER_SEED; i++) {
            String sql = damaged(random);
            Throwable stockError = catchThrowable(() -> meaning(stock, sql));
            Throwable error = catchThrowable(() -> meaning(bedroll, sql));
            if (stockError == null) {
                accepted++;
                assertThat(error).as(sql).isNull();
                assertThat(meaning(bedroll, sql)).as(sql).isEqualTo(meaning(stock, sql));
            } else if (error != null && stockError instanceof AnalysisException) {
                // Spark 4.1 has no message for a:p on an array, in any query.
                if (error.toString().contains("COLUMN_IS_NOT_VARIANT_TYPE")) {
                    continue;
                }
                assertThat(error)
                        .as(sql)
                        .isInstanceOf(AnalysisException.class)
                        .hasMessageNotContaining("INTERNAL_ERROR");
            } else if (error != null && !(error instanceof AnalysisException)) {
                assertThat(error).as(sql).hasSameClassAs(stockError);
            }
        }
        assertThat(accepted).isPositive();
    }

    @Test
    void longRunsOfTheWordsAreRefusedWithoutACrash() {
        assertThat(List.of("(1, 2) within ", "interval contains ", "intersects (a, ", "a.", ") within ("))
                .allSatisfy(piece -> assertThatThrownBy(
                                () -> meaning(bedroll, "SELECT , within " + piece.repeat(20_000)))
                        .isInstanceOf(ParseException.class));
    }

    private static String damaged(Random random) {
        List<String> tokens = tokens(
                random.nextBoolean()
                        ? Seeds.pick(random, OTHERS)
                        : Seeds.pick(random, PLACES).replace("#", Seeds.pick(random, List.copyOf(TESTS.keySet()))));
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            int at = random.nextInt(tokens.size() - 1);
            switch (random.nextInt(5)) {
                case 0 -> tokens.remove(at);
                case 1 -> tokens.add(at, Seeds.pick(random, WORDS));
                case 2 -> tokens.set(at, Seeds.pick(random, WORDS));
                case 3 -> Collections.swap(tokens, at, at + 1);
                default ->
                    tokens.subList(at, Math.min(tokens.size() - 1, at + 1 + random.nextInt(5)))
                            .clear();
            }
        }
        return String.join(" ", tokens);
    }

    private static List<String> tokens(String sql) {
        return TOKEN.matcher(sql).results().map(MatchResult::group).collect(Collectors.toList());
    }

    /** The analyzed plan, without ids and names. Nothing is run. */
    private static String meaning(SparkSession spark, String sql) {
        SparkSession.setActiveSession(spark);
        try {
            LogicalPlan parsed = spark.sessionState().sqlParser().parsePlan(sql);
            return spark.sessionState()
                    .executePlan(parsed, CommandExecutionMode.SKIP())
                    .analyzed()
                    .canonicalized()
                    .treeString()
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("#\\d+(?=\\D)(?<=#\\d{3,9})|(?<=cterelation(def|ref) )\\d+|(?<=lambda x)#\\d+", "");
        } catch (ParseException rejected) {
            throw Errors.rethrow(rejected);
        }
    }
}
