package dev.bedroll.spark.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.range.RandomBounds.Distribution;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Nearest matches and totals against stock Spark, which makes all the pairs. In a query, {@code ~} is either kind of
 * less, {@code $} a distance, {@code &} a key or none, and {@code JOIN} inner or left. No result depends on a tie.
 */
class GoalsPropertyTest {
    private static final List<String> BY_ORDER = List.of(
            "SELECT a.n, hash(max(b.s), max_by(b.s, b.s)), min(a.v) FROM a JOIN b ON & b.s ~ a.s GROUP BY a.n",
            "SELECT a.v, hash(min(b.s)) FROM a JOIN b ON & a.s ~ b.s AND b.s ~ a.e GROUP BY a.v",
            "SELECT a.n, hash(max(b.s)) FROM b RIGHT JOIN a ON & b.s ~ a.s AND b.v <> a.v GROUP BY a.n",
            "SELECT * FROM (SELECT a.n, hash(b.s), row_number() OVER (PARTITION BY a.n ORDER BY b.s DESC) r"
                    + " FROM a JOIN b ON & b.s ~ a.s) WHERE r <= 3",
            "SELECT * FROM (SELECT a.n, b.n, rank() OVER (PARTITION BY a.n ORDER BY b.s) r"
                    + " FROM a JOIN b ON & a.s ~ b.s) WHERE r <= 2",
            "SELECT n, (SELECT b.n FROM (SELECT * FROM b WHERE & b.s ~ a.s ORDER BY b.s DESC, b.n LIMIT 1) b) FROM a",
            "SELECT a.n, hash(c.s) FROM a, LATERAL (SELECT b.s FROM b WHERE & a.s ~ b.s ORDER BY b.s LIMIT 2) c");

    private static final List<String> BY_DISTANCE = List.of(
            "SELECT a.n, min(abs(a.s - b.s)) FROM a JOIN b ON & true GROUP BY a.n",
            "SELECT a.n, min(a.s - b.s) FROM a JOIN b ON & b.s ~ a.s AND a.s - b.s ~ $ GROUP BY a.n",
            "SELECT * FROM (SELECT a.n, abs(b.s - a.s), row_number() OVER (PARTITION BY a.n ORDER BY abs(b.s - a.s)) r"
                    + " FROM a JOIN b ON & true) WHERE r <= 7",
            "SELECT a.n, min(abs(a.s - b.s)) FROM a JOIN b ON & abs(a.s - b.s) ~ $ AND a.v <> b.v GROUP BY a.n");

    private static final List<String> AS_OF = List.of(
            "SELECT a.*, hash(b.s) FROM a ASOF JOIN b MATCH_CONDITION (b.s ~ a.s) ON & true",
            "SELECT a.*, hash(b.s) FROM a LEFT ASOF JOIN b MATCH_CONDITION (a.s ~ b.s) ON & true",
            "SELECT a.*, hash(b.s) FROM a LEFT ASOF JOIN b MATCH_CONDITION (b.s ~ a.s) ON & a.v <> b.v");

    private static final List<String> TOTALS = List.of(
            "SELECT a.n, count(*), count(b.s), count(b.k), min(b.v), max(b.n)"
                    + " FROM a JOIN b ON & a.s ~ b.e AND b.s ~ a.e GROUP BY a.n",
            "SELECT a.v, sum(b.n), avg(b.n), sum(b.n * 1e17BD DIV 1e3BD), sum(b.n / 4D),"
                    + " sum(CAST(b.n AS DECIMAL(12, 2)))" + " FROM a JOIN b ON & b.s ~ a.s GROUP BY a.v",
            "SELECT count(b.n) FILTER (WHERE b.v = ''), sum(b.n)"
                    + " FROM a JOIN b ON & b.s ~ a.s AND (a.s ~ b.e OR b.e IS NULL)",
            "SELECT n, (SELECT count(*) FROM b WHERE & a.s ~ b.s AND b.e ~ a.e) FROM a",
            "SELECT n, (SELECT sum(b.n) + max(b.n) FROM b WHERE & b.s BETWEEN a.s AND a.e) FROM a");

    private final SparkSession spark = TestSpark.newSession();

    private final SoftAssertions softly = new SoftAssertions();

    static LongStream seeds() {
        return RandomBounds.seeds();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void matchesStockSpark(long seed) {
        Random random = Seeds.random(seed);
        RandomBounds type = RandomBounds.ALL.get((int) (seed % RandomBounds.ALL.size()));
        spark.conf().set("spark.sql.session.timeZone", RandomBounds.ZONE);
        spark.conf().set("spark.sql.join.asofJoin.enabled", true);
        spark.conf().set(Settings.INTERVAL_ALGORITHM.key(), "sweep");
        type.createSides(spark, random);
        boolean isExact = !type.step().isEmpty() && !type.value().contains("DECIMAL(38");

        BY_ORDER.forEach(query -> check(query, "first|last", type, random));
        if (isExact) {
            TOTALS.forEach(query -> check(query, "totals", type, random));
            AS_OF.stream()
                    .filter(query -> TestSpark.isAtLeast("4.3"))
                    .forEach(query -> check(query, "first|last", type, random));
        }
        if (type == RandomBounds.INTS || type == RandomBounds.LONGS) {
            type.withoutExtremes().createSides(spark, random);
            check("SELECT a.n, count(b.n) FROM a JOIN b ON & abs(a.s - b.s) ~ $ GROUP BY a.n", "totals", type, random);
        }
        if (!type.step().isEmpty()) {
            // A tolerance on rounded distances is a range like any other.
            boolean isRounded = type == RandomBounds.DOUBLES || type.value().matches(".*(FLOAT|DECIMAL.38).*");
            BY_DISTANCE.forEach(
                    query -> check(query, isRounded && query.contains("$") ? ".*" : "last|nearest", type, random));
        }
        softly.assertAll();
    }

    private void check(String query, String goal, RandomBounds type, Random random) {
        String sql = query.replace("&", Seeds.pick(random, List.of("", "a.k = b.k AND")))
                .replace("$", type.step())
                .replace("a JOIN", random.nextBoolean() ? "a JOIN" : "a LEFT JOIN");
        while (sql.contains("~")) {
            sql = sql.replaceFirst("~", random.nextBoolean() ? "<" : "<=");
        }
        Seeds.pick(random, List.of(Distribution.values())).settings(random).forEach(spark.conf()::set);

        String chosen = sql;
        softly.check(() -> assertThat(
                        Outcome.checked(spark, chosen, TestSpark.QUICKEST).decisions())
                .as(chosen)
                .anyMatch(decision -> decision.taken() && decision.subject().matches("(" + goal + ") .*")));
    }
}
