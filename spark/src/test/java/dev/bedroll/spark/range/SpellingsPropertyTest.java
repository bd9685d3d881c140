package dev.bedroll.spark.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.range.RandomBounds.Distribution;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each way to spell a range against Spark's nested loop, which tests the condition as it is written. */
class SpellingsPropertyTest {
    /** {@code ~} is either kind of less. */
    private static final List<String> ORDERS = List.of(
            "b.s ~ a.s AND (a.s ~ b.e OR b.e IS NULL)",
            "(b.s IS NULL OR b.s ~ a.s) AND (b.e IS NULL OR a.s ~ b.e)",
            "a.s BETWEEN b.s AND coalesce(b.e, a.s)",
            "IF(b.s IS NULL, a.s, b.s) ~ a.s AND coalesce(a.s ~ b.e, true)",
            "b.s ~ a.s AND CASE WHEN b.v = '' THEN true ELSE a.s ~ b.e END",
            "greatest(a.s, b.s) ~ least(a.e, b.e)",
            "NOT (a.e ~ b.s OR b.e ~ a.s)",
            "(a.s BETWEEN b.s AND b.e OR a.e BETWEEN b.s AND b.e)",
            "(a.s BETWEEN b.s AND b.e OR b.s BETWEEN a.s AND a.e OR a.e = b.e)");

    /** {@code $} is a distance. */
    private static final List<String> DIFFERENCES = List.of(
            "abs(a.s - b.s) ~ $",
            "a.s - b.e BETWEEN -$ AND $ + $",
            "b.s ~ a.s AND a.s - b.s ~ $",
            "$ ~ least(a.e, b.e) - greatest(a.s, b.s)",
            "(abs(a.s - b.s) ~ $ OR abs(b.e - a.s) ~ $)");

    private static final List<String> OF_DATES =
            List.of("datediff(a.s, b.s) BETWEEN 0 AND 7", "abs(datediff(b.e, a.s)) ~ a.n % 4");
    private static final List<String> OF_TIMES = List.of(
            "timestampdiff(HOUR, b.s, a.s) BETWEEN 0 AND 1",
            "b.s ~ a.s AND (unix_timestamp(a.s) - unix_timestamp(b.s)) / 3600 ~ 1.5",
            "b.s ~ a.s AND datediff(a.s, b.s) < 1");
    private static final List<String> OF_NUMBERS = List.of(
            "abs(a.s - b.s) / 2 ~ 1.25",
            "b.s ~ a.s AND a.s ~ b.s + a.n % 5",
            "2 * (a.s - b.s) + 1 BETWEEN -3 AND b.n % 7");

    private final SparkSession spark = TestSpark.newSession();

    private final SoftAssertions softly = new SoftAssertions();

    static LongStream seeds() {
        return RandomBounds.seeds();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void matchesANestedLoop(long seed) {
        Random random = Seeds.random(seed);
        RandomBounds type = RandomBounds.ALL.get((int) (seed % RandomBounds.ALL.size()));
        spark.conf().set("spark.sql.session.timeZone", RandomBounds.ZONE);
        spark.conf().set(Settings.INTERVAL_ALGORITHM.key(), Seeds.pick(random, List.of("sweep", "bins")));
        List<String> spellings = new ArrayList<>(ORDERS);
        spellings.addAll(type.step().isEmpty() ? List.of() : DIFFERENCES);
        spellings.addAll(type == RandomBounds.DATES ? OF_DATES : List.of());
        spellings.addAll(type == RandomBounds.AUTUMN || type == RandomBounds.SPRING ? OF_TIMES : List.of());
        boolean isNumber = List.of(RandomBounds.DOUBLES, RandomBounds.DECIMALS).contains(type);
        spellings.addAll(isNumber ? OF_NUMBERS : List.of());

        // Under ANSI rules Spark would fail on the differences of extreme integers.
        boolean isInteger = type == RandomBounds.INTS || type == RandomBounds.LONGS;
        spark.conf().set("spark.sql.ansi.enabled", !isInteger && random.nextBoolean());
        type.createSides(spark, random);
        spellings.forEach(spelling -> check(spelling, type, random));
        if (isInteger) {
            spark.conf().set("spark.sql.ansi.enabled", true);
            type.withoutExtremes().createSides(spark, random);
            DIFFERENCES.forEach(spelling -> check(spelling, type, random));
            OF_NUMBERS.forEach(spelling -> check(spelling, type, random));
        }
        softly.assertAll();
    }

    private void check(String spelling, RandomBounds type, Random random) {
        String condition = Seeds.pick(random, List.of("", "a.k = b.k AND ")) + spelling.replace("$", type.step());
        while (condition.contains("~")) {
            condition = condition.replaceFirst("~", random.nextBoolean() ? "<" : "<=");
        }
        String sql = Seeds.pick(random, IntervalPropertyTest.JOINS).formatted(condition);
        Seeds.pick(random, List.of(Distribution.values())).settings(random).forEach(spark.conf()::set);

        softly.check(() -> assertThat(
                        Outcome.checked(spark, sql, TestSpark.QUICKEST).decisions())
                .as(sql)
                .anyMatch(decision -> decision.taken() && decision.subject().contains(" overlaps ")));
    }
}
