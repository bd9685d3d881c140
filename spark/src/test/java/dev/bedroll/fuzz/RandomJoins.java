package dev.bedroll.fuzz;

import dev.bedroll.testing.Seeds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;

/** Draws joins and subqueries, on keys and on intervals. */
final class RandomJoins {
    private static final List<String> TYPES =
            List.of("INNER", "INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");
    private static final List<String> DIFFERENCES = List.of(
            "%3$s BETWEEN %1$s - 2 AND %1$s + 2",
            "abs((%1$s) - (%3$s)) <= 2",
            "(%1$s) - (%4$s) BETWEEN -1 AND 3",
            "least(%2$s, %4$s) - greatest(%1$s, %3$s) > 0");
    private static final List<String> BOUND_TYPES = List.of(
            "double(#)",
            "try_cast(# AS DECIMAL(12, 2))",
            "try_cast(# AS DECIMAL(30, 2))",
            "date_from_unix_date(try_cast(# AS INT))",
            "timestamp_seconds(try_cast(# AS INT))",
            "string(#)",
            "binary(string(#))");
    private static final double SELECTIVITY = 0.2;

    private final Random random;
    private final RandomValues values;

    RandomJoins(Random random, RandomValues values) {
        this.random = random;
        this.values = values;
    }

    Relation join(Relation left, Relation right) {
        String type = Seeds.pick(random, TYPES);
        String hint = random.nextInt(5) > 0
                ? ""
                : values.fill(
                        random.nextBoolean() ? "l" : "r",
                        "/*+ BROADCAST(#) */",
                        "/*+ MERGE(#) */",
                        "/*+ SHUFFLE_HASH(#) */");
        boolean filters = type.startsWith("LEFT ");
        return new Relation(
                "SELECT %s *%s l %s JOIN (%s) r ON %s"
                        .formatted(hint, left.from(), type, right.sql(), condition(left, right)),
                filters ? left.columns() : left.and(right.columns()),
                setUp(left, right),
                left.rows() * (filters ? 1 : Math.max(1, right.rows() * SELECTIVITY)));
    }

    Relation subquery(Relation outer, Relation inner) {
        Value made = values.fresh(DataTypes.LongType);
        String exists = "EXISTS (SELECT 1" + inner.from() + " WHERE " + condition(outer, inner) + ")";
        String scalar = random.nextBoolean()
                ? overRange(outer, inner)
                : "(SELECT max(%s)%s)"
                        .formatted(
                                values.number(inner.columns()),
                                inner.from() + (random.nextBoolean() ? "" : " WHERE " + key(outer, inner)));
        String in = "%s IN (SELECT %s%s)"
                .formatted(values.number(outer.columns()), values.number(inner.columns()), inner.from());
        boolean filters = random.nextBoolean();
        String sql = filters
                ? "SELECT *" + outer.from() + " WHERE "
                        + Seeds.pick(
                                random,
                                List.of(
                                        exists,
                                        "NOT " + exists,
                                        in,
                                        "NOT " + in,
                                        exists + " OR " + values.condition(outer.columns())))
                : "SELECT *, bigint(" + Seeds.pick(random, List.of(exists, scalar)) + ") AS " + made.sql()
                        + outer.from();
        return new Relation(
                sql, filters ? outer.columns() : outer.and(List.of(made)), setUp(outer, inner), outer.rows());
    }

    /** A total, or the latest value. */
    private String overRange(Relation outer, Relation inner) {
        String time = bounds(inner).get(0);
        String before = (random.nextBoolean() ? "" : key(outer, inner) + " AND ") + time + " <= "
                + bounds(outer).get(0);
        return Seeds.pick(
                random,
                List.of(
                        "(SELECT count(*)" + inner.from() + " WHERE " + condition(outer, inner) + ")",
                        "(SELECT sum(bigint(" + time + "))" + inner.from() + " WHERE " + before + ")",
                        "(SELECT max(" + time + ")" + inner.from() + " WHERE " + before + ")"));
    }

    private static List<String> setUp(Relation left, Relation right) {
        return Stream.concat(left.setUp().stream(), right.setUp().stream())
                .distinct()
                .toList();
    }

    private String condition(Relation left, Relation right) {
        List<String> tests = new ArrayList<>();
        int kind = random.nextInt(3);
        if (kind > 0) {
            tests.add(overlap(bounds(left), bounds(right)));
        }
        if (kind < 2) {
            tests.add(key(left, right));
        }
        if (random.nextInt(4) == 0) {
            tests.add(values.number(left.columns()) + " <> " + values.number(right.columns()));
        }
        Collections.shuffle(tests, random);
        return String.join(" AND ", tests);
    }

    private String key(Relation left, Relation right) {
        return values.number(left.columns())
                + (random.nextInt(6) == 0 ? " <=> " : " = ")
                + values.number(right.columns());
    }

    /** Most often the interval of one of the tables. */
    private List<String> bounds(Relation side) {
        List<String> names = side.columns().stream().map(Value::sql).toList();
        List<String> starts = names.stream()
                .filter(name -> name.startsWith("s") && names.contains(name.replaceFirst("s", "e")))
                .toList();
        if (!starts.isEmpty() && random.nextInt(4) > 0) {
            String start = Seeds.pick(random, starts);
            return List.of(start, start.replaceFirst("s", "e"));
        }
        String start = values.number(side.columns());
        return List.of(start, random.nextBoolean() ? start + " + 2" : values.number(side.columns()));
    }

    private String overlap(List<String> a, List<String> b) {
        if (random.nextInt(4) == 0) {
            return Seeds.pick(random, DIFFERENCES).formatted(a.get(0), a.get(1), b.get(0), b.get(1));
        }
        String type = random.nextBoolean() ? "#" : Seeds.pick(random, BOUND_TYPES);
        return Seeds.pick(
                        random,
                        List.of(
                                "%3$s <= %1$s AND (%1$s < %4$s OR %4$s IS NULL)",
                                "%1$s BETWEEN %3$s AND coalesce(%4$s, %1$s)",
                                "greatest(%1$s, %3$s) < least(%2$s, %4$s)",
                                "(%1$s BETWEEN %3$s AND %4$s OR %2$s BETWEEN %3$s AND %4$s)",
                                "%1$s < %4$s AND %3$s < %2$s",
                                "%4$s >= %1$s AND %2$s > %3$s",
                                "%1$s BETWEEN %3$s AND %4$s",
                                Script.either("(%1$s, %2$s) INTERSECTS (%3$s, %4$s)", "(%1$s < %4$s AND %3$s < %2$s)"),
                                Script.either("(%1$s, %2$s) CONTAINS (%3$s, %4$s)", "(%1$s <= %3$s AND %4$s <= %2$s)"),
                                Script.either("(%1$s, %2$s) WITHIN (%3$s, %4$s)", "(%3$s <= %1$s AND %2$s <= %4$s)")))
                .formatted(Stream.concat(a.stream(), b.stream())
                        .map(bound -> type.replace("#", bound))
                        .toArray());
    }
}
