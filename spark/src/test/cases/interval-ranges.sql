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

-- case a-range-that-excludes-little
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

-- case totals-for-a-few-rows
-- taken interval: totals for each left row with equal k and (t <= t): broadcasts the left side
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
