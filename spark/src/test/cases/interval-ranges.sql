--- Which range is taken, and when a goal is not.

CREATE TABLE lefts USING parquet AS
SELECT id, id % 5 AS k, id % 3 AS g, pmod(hash(id), 100000) AS t, 'x' || id % 7 AS text FROM range(0, 4000, 1, 1);
CREATE TABLE rights USING parquet AS
SELECT id, id % 5 AS k, id % 3 AS g, pmod(hash(id, 1), 100000) AS t, id % 2 AS d FROM range(0, 4000, 1, 1);
CREATE TEMP VIEW l AS SELECT * FROM lefts WHERE id < 200;
CREATE TEMP VIEW r AS SELECT * FROM rights WHERE id < 200;

-- case the-most-selective-range
-- taken interval: [t, t] overlaps
SELECT sum(a.id - b.id) FROM lefts a JOIN rights b ON a.g BETWEEN b.g - 1 AND b.g AND a.t BETWEEN b.t AND b.t + 9;

--- Spark tests 16 million pairs here, so the case runs in one way only.
-- case a-range-that-excludes-little
-- set spark.sql.adaptive.enabled=true
-- set spark.sql.codegen.wholeStage=true
-- declined interval: the range leaves 5
SELECT sum(a.id - b.id) FROM lefts a JOIN rights b ON a.g BETWEEN b.g - 1 AND b.g;

-- case an-or-of-ranges
-- taken interval: joins on each of 2 ranges
SELECT a.id, b.id FROM l a JOIN r b ON a.t BETWEEN b.t AND b.t + 500 OR a.id BETWEEN b.id - 1 AND b.id;

-- case an-or-whose-kept-side-differs
-- not taken interval: joins on each
-- taken interval: least(
SELECT a.id, b.id FROM l a LEFT JOIN r b ON a.t BETWEEN b.t AND b.t + 500 OR a.id BETWEEN b.t AND b.t + 500;

-- case a-subquery-keeps-its-key
-- taken interval: with equal k and
SELECT id, (SELECT count(*) FROM r b WHERE b.k = a.k AND b.t BETWEEN a.t AND a.t + 9000) FROM l a;

-- case totals-go-back-without-another-shuffle
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- taken interval: the join back
-- plan Sort HashAggregate
SELECT id, (SELECT count(*) FROM r b WHERE b.k = a.k AND b.t BETWEEN a.t AND a.t + 9000)
FROM (SELECT id, nullif(k, 0) AS k, IF(id % 7 = 0, NULL, t DIV 5000 * 5000) AS t FROM l) a;

-- case totals-of-an-open-end-go-back-to-its-nulls
-- taken interval: totals
-- not taken interval: the join back
SELECT id, (SELECT count(*) FROM r b WHERE b.k = a.k AND b.t >= a.t AND (b.t < a.until OR a.until IS NULL))
FROM (SELECT id, k, t, IF(id % 7 = 0, NULL, t + 9000) AS until FROM l) a;

-- case a-null-safe-equality-still-guards-a-division
-- taken interval: totals
-- not taken interval: the join back
SELECT /*+ SHUFFLE_REPLICATE_NL(g) */ x.id FROM (SELECT id, IF(id % 7 = 0, NULL, t) AS t, id % 7 AS z FROM l) x
JOIN (SELECT a.t, count(*) AS n FROM l a JOIN r b ON b.t <= a.t GROUP BY a.t) g
  ON x.t <=> g.t AND 1000 DIV (x.z * g.n) >= 0;

-- case a-subquery-keeps-its-order
-- taken interval: last 1 for each
-- rows (1,20) (2,30)
SELECT id, (SELECT x FROM VALUES (0, 5, 10), (0, 9, 20), (0, 15, 30), (0, 1, 40) b(k, t, x)
  WHERE b.k = a.k AND b.t <= a.t ORDER BY b.t DESC LIMIT 1) FROM VALUES (1, 0, 10), (2, 0, 20) a(id, k, t);

-- case a-count-beside-the-latest
-- not taken interval: last
SELECT a.id, max_by(b.t, b.t), count(*) FROM l a JOIN r b ON b.t <= a.t GROUP BY a.id;

-- case groups-of-both-sides
-- not taken interval
SELECT a.id, b.g, max(b.t), count(*) FROM l a JOIN r b ON b.t <= a.t GROUP BY a.id, b.g;

-- case a-difference-that-may-wrap-around
-- set spark.sql.ansi.enabled=false
-- not taken interval
SELECT a.id, min(a.t - b.t) FROM l a JOIN r b ON b.t <= a.t GROUP BY a.id;

-- case a-further-test-beside-totals
-- not taken interval: totals
SELECT a.id, count(*) FROM l a JOIN r b ON b.t BETWEEN a.t AND a.t + 9000 AND a.g <> b.g GROUP BY a.id;

-- case a-value-that-is-not-null-without-a-match
-- not taken interval: totals
SELECT a.id, sum(coalesce(b.d, 7)) FROM l a LEFT JOIN r b ON b.t BETWEEN a.t AND a.t + 900 GROUP BY a.id;

-- case a-total-of-a-value-that-fails-without-a-match
-- taken interval: totals
-- rows (1,5)
SELECT id, sum(10 DIV d) FROM VALUES (1, 5) a(id, t) JOIN VALUES (2, 3), (0, 9) b(d, u) ON u < t GROUP BY id;

-- case a-total-of-a-value-that-fails-with-a-match
-- error DIVIDE_BY_ZERO
SELECT id, sum(10 DIV d) FROM VALUES (1, 5) a(id, t) JOIN VALUES (2, 3), (0, 4) b(d, u) ON u < t GROUP BY id;

-- case a-sum-that-overflows
-- error ARITHMETIC_OVERFLOW
SELECT id, sum(d) FROM VALUES (1, 5) a(id, t) JOIN VALUES (9223372036854775807, 3), (1L, 4) b(d, u) ON u < t GROUP BY id;

-- case a-lookup-makes-its-few-pairs
-- declined interval: totals without pairs: there are only a few pairs for each row
-- taken interval: [t, t] overlaps
SELECT count(*), sum(b.d) FROM lefts a LEFT JOIN rights b ON a.t BETWEEN b.t AND b.t + 20;

-- case totals-for-a-few-rows
-- taken interval: totals for each left row with equal k and (right.t <= left.t): broadcasts the left side
SELECT /*+ BROADCAST(a) */ a.id, count(*), sum(b.d) FROM l a LEFT JOIN rights b ON a.k = b.k AND b.t <= a.t GROUP BY a.id;

-- case a-shuffle-becomes-a-broadcast
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- set spark.sql.adaptive.autoBroadcastJoinThreshold=1m
-- taken interval
SELECT a.id, b.id FROM l a LEFT JOIN r b ON a.k = b.k AND b.t BETWEEN a.t - 20000 AND a.t;

-- case a-common-table-that-is-used-twice
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- taken interval
WITH c AS (SELECT a.id, b.id AS o, rand(1) * 0 AS z FROM l a LEFT JOIN r b ON abs(a.t - b.t) < 200)
SELECT x.id, y.o, x.z FROM c x JOIN c y ON x.o = y.id;

-- case within-a-scalar-subquery
-- taken interval
SELECT (SELECT sum(a.id - b.id) FROM l a JOIN r b ON abs(a.t - b.t) < 200);

-- case a-subquery-whose-key-may-fail
-- rows (1)
SELECT id FROM VALUES (1, 'num', '1', 5), (2, 'text', 'abc', 6) a(id, kind, s, t)
WHERE kind = 'num' AND (SELECT count(*) FROM VALUES (1, 1), (1, 2) b(k, t) WHERE b.k = a.s AND b.t < a.t) > 0;

-- case a-subquery-whose-key-is-random
-- rows (1,50)
SELECT c, count(*) FROM (
  SELECT (SELECT count(*) FROM VALUES (0, 1), (1, 1) b(k, t) WHERE b.k = a.k AND b.t < a.t) AS c
  FROM (SELECT id + 100 AS t, int(double(reflect('java.lang.Math', 'random')) * 2) AS k FROM range(50)) a) GROUP BY c;

-- case a-difference-that-overflows-to-null
-- declined interval: totals without pairs: the condition is more than
-- rows (1,2) (2,3)
SELECT a.id, count(*) FROM VALUES (1, 2000000000), (2, 5) a(id, t)
JOIN VALUES (-2000000000), (1), (2) b(t) ON try_subtract(a.t, b.t) > 0 GROUP BY a.id;

-- case integers-that-are-rounded-before-they-are-compared
-- taken interval
-- rows (1700000000000000010)
SELECT a.s FROM VALUES (1700000000000000010L, 1700000000000005000L), (0, 1) a(s, e)
JOIN VALUES (1699999999999990000L, 1700000000000000000L), (7, 9) b(s, e)
  ON greatest(a.s, b.s) / 1000 <= least(a.e, b.e) / 1000;

-- case integers-that-are-compared-as-floats
-- taken interval
-- rows (1000000010)
SELECT a.s FROM VALUES (1000000010, 1000005000), (0, 1) a(s, e) JOIN VALUES (999990000, 1000000000), (7, 9) b(s, e)
  ON float(greatest(a.s, b.s)) <= float(least(a.e, b.e));

-- case the-greatest-difference-is-not-a-number
-- rows (NaN)
SELECT max(a.t - b.t) FROM VALUES (1D), (5D) a(t) LEFT JOIN VALUES (2D), (6D), (7D), (double('NaN')) b(t) ON b.t >= a.t;

-- case a-count-over-a-condition-on-a-variant
SELECT a.id, count(*) FROM (SELECT id, parse_json(string(id)) AS v FROM range(6)) a
LEFT JOIN range(10) b ON b.id < length(to_json(a.v)) GROUP BY a.id;

-- case a-nearest-value-that-may-fail
-- declined interval: without pairs: it may fail
SELECT a.id, max(-b.t) FROM l a JOIN r b ON -b.t <= a.t GROUP BY a.id;

-- case a-wide-column-stays-behind
-- taken interval: ascii(text): computed before the join
SELECT sum(length(a.text) + b.d), max(ascii(a.text)) FROM l a JOIN r b ON abs(a.t - b.t) < 2000;

-- case a-wide-column-stays-behind-under-a-projection
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- taken interval: computed before the join
SELECT a.text = 'x1' AS one, b.id FROM l a LEFT JOIN r b ON abs(a.t - b.t) < 200;

-- case a-wide-column-that-is-needed-whole
-- not taken interval: computed before the join
SELECT length(a.text), a.text, b.id FROM l a JOIN r b ON abs(a.t - b.t) < 200;

-- case a-wide-column-that-an-outer-join-makes-null
-- not taken interval: computed before the join
SELECT a.text IS NULL, b.id FROM r b LEFT JOIN l a ON abs(a.t - b.t) < 200;
