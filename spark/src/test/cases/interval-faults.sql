--- Kinds of fault that users of other engines have met.

-- case book-ended
-- taken interval
-- rows (39)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (30, 40) v(s, e);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (40, 55), (39, 55) v(s, e);
SELECT b.s FROM a JOIN b ON a.s < b.e AND b.s < a.e;

-- case book-ended-closed
-- taken interval
-- rows (40)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (30, 40) v(s, e);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (40, 55), (41, 55) v(s, e);
SELECT b.s FROM a JOIN b ON a.s <= b.e AND b.s <= a.e;

-- case zero-length
-- taken interval
-- rows (35)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (30, 40) v(s, e);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (30, 30), (35, 35), (40, 40) v(s, e);
SELECT b.s FROM a JOIN b ON a.s < b.e AND b.s < a.e;

-- case start-after-end
-- taken interval
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- rows (30)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (38, 33) v(s, e);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (30, 40), (34, 37) v(s, e);
SELECT b.s FROM a JOIN b ON a.s < b.e AND b.s < a.e;

-- case null-bound
-- taken interval
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- rows (7,null) (8,0)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (7, CAST(NULL AS INT)), (8, 9) v(s, e);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (0, 99) v(s, e);
SELECT a.s, b.s FROM a LEFT JOIN b ON a.s < b.e AND b.s < a.e;

-- case equal-rows-across-bins
-- taken interval
-- rows (-9,null) (50,80) (50,80) (null,900000)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (50, 350000), (50, 350000), (-9, -2) v(s, e);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (80, 320000), (900000, 900001) v(s, e);
SELECT a.s, b.s FROM a FULL JOIN b ON a.s < b.e AND b.s < a.e;

-- case past-32-bits
-- taken interval
-- rows (3100000500) (511)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (3100000500L), (511L), (512L) v(ip);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (3100000000L, 3100000900L), (256L, 511L) v(s, e);
SELECT ip FROM a JOIN b ON ip BETWEEN s AND e;

-- case open-ended-validity
-- taken interval
-- rows (2024-06-01)
DROP TABLE IF EXISTS a;
CREATE TABLE a USING parquet LOCATION '$DIR/a' AS SELECT * FROM VALUES (DATE'2024-06-01'), (DATE'2020-01-01') v(d);
DROP TABLE IF EXISTS b;
CREATE TABLE b USING parquet LOCATION '$DIR/b' AS SELECT * FROM VALUES (DATE'2021-03-01', CAST(NULL AS DATE)) v(s, e);
SELECT CAST(d AS STRING) FROM a JOIN b ON d >= s AND d < coalesce(e, DATE'9999-12-31');

-- case cache-claims-no-partitioning-on-a-dropped-key
-- set spark.bedroll.interval.algorithm=sweep
-- rows (0,80) (1,80) (2,80) (3,80)
CREATE TABLE keyed USING parquet AS SELECT id % 4 AS k, id % 5 AS x, id * 10 AS s, s + 15 AS e FROM range(40);
CREATE TEMP VIEW windows AS SELECT id * 10 AS lo, lo + 12 AS hi, id % 4 AS wk FROM range(50);
CACHE TABLE matched AS SELECT /*+ BROADCAST(windows) */ x
FROM (SELECT /*+ REPARTITION(3, k) */ * FROM keyed) JOIN windows ON k = wk AND s < hi AND lo < e;
SELECT /*+ BROADCAST(keyed) */ k, count(*) FROM keyed JOIN matched ON keyed.k = matched.x GROUP BY k;

-- case limit-is-met-before-a-probe-fails
-- taken interval: broadcasts the right side
-- rows (1)
CREATE TABLE texts USING parquet AS SELECT id AS s, id + 2 AS e, IF(id = 30, 'bad', '1') AS text FROM range(0, 40, 1, 1);
SELECT /*+ BROADCAST(w) */ text FROM texts JOIN range(50) w ON s <= w.id AND w.id < e WHERE int(text) > 0 LIMIT 1;

-- case limit-is-not-met-before-a-probe-fails
-- error CAST_INVALID_INPUT
SELECT /*+ BROADCAST(w) */ text FROM texts JOIN range(50) w ON s <= w.id AND w.id < e WHERE int(text) > 0 LIMIT 70;

-- case empty-side-and-a-key-that-fails
-- set spark.sql.adaptive.enabled=true
-- taken interval
-- rows (100,0)
CREATE TABLE facts USING parquet AS SELECT IF(id = 50, 'X', '1') AS k, id AS p FROM range(0, 100, 1, 1);
CREATE TABLE dim USING parquet AS SELECT 1 AS k, id AS s, id + 5 AS e, 'old' AS tag FROM range(0, 20, 1, 1);
CREATE TEMP VIEW nothing AS SELECT * FROM dim WHERE tag = 'new';
SELECT count(*), count(d.s) FROM facts f LEFT JOIN nothing d ON CAST(f.k AS INT) = d.k AND d.s <= f.p AND f.p < d.e;

-- case empty-side-of-a-semi-join
-- set spark.sql.adaptive.enabled=true
-- rows (0)
SELECT count(*) FROM facts f LEFT SEMI JOIN nothing d ON CAST(f.k AS INT) = d.k AND d.s <= f.p AND f.p < d.e;

-- case empty-side-of-an-anti-join
-- set spark.sql.adaptive.enabled=true
-- taken interval
-- rows (100)
SELECT count(*) FROM (SELECT CAST(k AS INT) AS k, p FROM facts) f LEFT ANTI JOIN nothing d ON f.k = d.k AND d.s <= f.p AND f.p < d.e;

-- case empty-side-that-only-spark-broadcasts
-- set spark.sql.adaptive.enabled=true
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- taken interval: broadcasts the right side
-- rows (0)
SELECT count(*) FROM (SELECT * FROM facts WHERE CAST(k AS INT) > 0) f LEFT SEMI JOIN nothing d ON d.s <= f.p AND f.p < d.e;

-- case column-that-fails-where-only-spark-broadcasts
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- set spark.sql.codegen.wholeStage=true
-- taken interval: shuffles
-- rows (24)
SELECT sum(n) FROM (SELECT CAST(k AS INT) AS n, p FROM facts) f LEFT SEMI JOIN dim d ON d.s <= f.p AND f.p < d.e;

-- case side-with-rows-and-a-key-that-fails
-- error CAST_INVALID_INPUT
SELECT count(*) FROM facts f LEFT JOIN dim d ON CAST(f.k AS INT) = d.k AND d.s <= f.p AND f.p < d.e;

-- case match-before-a-candidate-that-fails
-- taken interval
-- rows (5)
CREATE TABLE rules USING parquet AS SELECT /*+ COALESCE(1) */ * FROM VALUES (4, 9, '1'), (0, 9, 'X'), (5, 9, 'Y') v(s, e, n);
SELECT p FROM (SELECT * FROM facts WHERE p > 4 AND p < 6) LEFT SEMI JOIN rules ON s <= p AND p < e AND CAST(n AS INT) < p;

-- case a-partition-column-that-the-files-hold-too
-- taken interval
-- rows (10)
INSERT OVERWRITE DIRECTORY '$DIR/s=500' USING parquet SELECT id AS s, 600 AS e FROM range(0, 10, 1, 1);
CREATE TEMP VIEW twice USING parquet OPTIONS (path '$DIR');
CREATE TABLE near USING parquet AS SELECT 490L AS lo, 520L AS hi;
SELECT count(*) FROM twice JOIN near ON lo <= s AND s < hi;
