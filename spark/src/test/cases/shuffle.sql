--- Five files, and so five tasks, of 2,000 rows in all.
RESET spark.sql.shuffle.partitions;
SET spark.sql.autoBroadcastJoinThreshold = -1;
SET spark.bedroll.shuffle.targetPartitions = 2;
SET spark.bedroll.shuffle.partitioningRatio = infinity;
SET spark.bedroll.shuffle.minBytesPerTask = 0;
SET spark.bedroll.split.enabled = false;
SET spark.sql.files.maxPartitionBytes = 1m;
CREATE TABLE t USING parquet AS SELECT id, id % 5 AS k, sequence(1, 3) AS a FROM range(0, 2000, 1, 5);
CREATE TABLE j USING json AS SELECT * FROM t;
CREATE TABLE bucketed USING parquet CLUSTERED BY (id) INTO 3 BUCKETS AS SELECT id FROM range(0, 20, 1, 1);

-- case source-tasks
-- taken shuffle: the shuffle by k: c=5, p=2, tasks=5, streams=25
SELECT count(*) FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY id) AS r FROM t) WHERE r > 3;

-- case partial-aggregate-divides
-- taken shuffle: c=3, p=2, tasks=3, streams=15
SELECT k, count(*) FROM t GROUP BY k;

-- case filter-divides-again
-- taken shuffle: c=2, p=2, tasks=2 (optimized), streams=10
SELECT k, count(*) FROM t WHERE id > 3 GROUP BY k;

-- case unnest-multiplies-by-its-fan-out
-- taken shuffle: c=8,
SELECT x, count(*) FROM t LATERAL VIEW OUTER explode(a) v AS x GROUP BY x;

-- case unknown-fan-out-multiplies-by-the-factor
-- set spark.bedroll.shuffle.cardinalityTaskCountFactor=7
-- taken shuffle: c=5,
SELECT x, count(*) FROM j LATERAL VIEW OUTER explode(a) v AS x GROUP BY x;

-- case both-sides-of-a-join-get-the-larger
-- taken shuffle: c=9, p=2, tasks=9, streams=45
-- taken shuffle: c=9, p=2, tasks=9, streams=81
SELECT count(*) FROM t FULL JOIN range(0, 10, 1, 9) r ON t.id = r.id;

-- case range-partitioning
-- ordered
-- taken shuffle: tasks=3
SELECT id FROM t WHERE id % 400 = 0 ORDER BY id DESC;

-- case most-bytes
-- set spark.bedroll.shuffle.maxBytesPerTask=4k
-- taken shuffle: tasks=8, streams=40; maxBytesPerTask raised it from 5 for 32.0 kB
SELECT sum(id) FROM (SELECT id FROM t DISTRIBUTE BY id);

-- case most-bytes-counts-the-expansion-above
-- set spark.bedroll.shuffle.maxBytesPerTask=100k
-- taken shuffle: maxBytesPerTask raised it from 5 for 960.0 kB
SELECT sum(id + x) FROM (SELECT id FROM t DISTRIBUTE BY id) LATERAL VIEW explode(sequence(1, 20)) v AS x;

-- case least-bytes
-- set spark.bedroll.shuffle.minBytesPerTask=16k
-- taken shuffle: tasks=2 (optimized), streams=10; minBytesPerTask lowered it from 5
SELECT sum(id) FROM (SELECT id FROM t DISTRIBUTE BY id);

-- case least-bytes-once-they-are-known
-- set spark.sql.adaptive.enabled=true
-- set spark.bedroll.shuffle.minBytesPerTask=1k
-- taken shuffle: minBytesPerTask lowered 3 tasks to 1
SELECT id FROM t WHERE hash(id) % 500 = 0 DISTRIBUTE BY id;

-- case count-distinct-is-not-tiny
-- set spark.bedroll.shuffle.minBytesPerTask=1k
-- taken shuffle: tasks=3
SELECT count(DISTINCT id) FROM t;

-- case unknown-size
-- set spark.sql.adaptive.enabled=true
-- declined shuffle: its size is unknown
SELECT x, count(*) FROM t LATERAL VIEW explode(split(string(id), '1')) v AS x GROUP BY x;

-- case repartition-with-a-count
-- set spark.sql.adaptive.enabled=true
-- not taken shuffle
-- declined shuffle: fix the count at 200
SELECT count(*) FROM (SELECT /*+ REPARTITION(200, id) */ id FROM t WHERE id < 3) JOIN range(5) USING (id);

-- case repartition-that-spark-drops
-- set spark.sql.adaptive.enabled=true
-- not taken shuffle
-- declined shuffle: also serves as the query's repartition
SELECT k, count(*) FROM t GROUP BY k DISTRIBUTE BY k;

-- case rebalance
-- set spark.sql.adaptive.enabled=true
-- declined shuffle: a rebalance is sized by its bytes
SELECT /*+ REBALANCE(k) */ k FROM t WHERE id < 7;

-- case bucketed-join
-- not taken shuffle
SELECT count(*) FROM t JOIN bucketed USING (id);

-- case explicit-partitions
-- set spark.sql.shuffle.partitions=7
-- declined shuffle: spark.sql.shuffle.partitions is set
SELECT k, count(*) FROM t GROUP BY k;

-- case values-that-depend-on-partitions
-- set spark.sql.adaptive.enabled=true
-- declined shuffle: depend on its partitions
SELECT k, spark_partition_id() FROM t GROUP BY k;

-- case switched-off
-- set spark.sql.adaptive.enabled=true
-- set spark.bedroll.shuffle.enabled=false
-- not taken shuffle
SELECT k, count(*) FROM t GROUP BY k;
