--- What the defaults of the size settings cost or save beside smaller and larger values.

-- case batch-128
-- set spark.bedroll.unnest.maxBatchRows=128
SELECT sum(x + n) FROM events LATERAL VIEW posexplode(tags) t AS n, x;

-- case batch-1024
-- set spark.bedroll.unnest.maxBatchRows=1024
SELECT sum(x + n) FROM events LATERAL VIEW posexplode(tags) t AS n, x;

-- case batch-4096
-- set spark.bedroll.unnest.maxBatchRows=4096
SELECT sum(x + n) FROM events LATERAL VIEW posexplode(tags) t AS n, x;

-- case batch-65536
-- set spark.bedroll.unnest.maxBatchRows=65536
SELECT sum(x + n) FROM events LATERAL VIEW posexplode(tags) t AS n, x;

--- A few megabytes, planned as for a cluster of 200 cores.
-- case min-bytes-0
-- set spark.bedroll.shuffle.targetPartitions=200
-- set spark.bedroll.shuffle.minBytesPerTask=0
SELECT count(*), max(m) FROM (SELECT user_id, max(id) AS m FROM events GROUP BY user_id);

-- case min-bytes-1m
-- set spark.bedroll.shuffle.targetPartitions=200
-- set spark.bedroll.shuffle.minBytesPerTask=1m
SELECT count(*), max(m) FROM (SELECT user_id, max(id) AS m FROM events GROUP BY user_id);

-- case min-bytes-64m
-- set spark.bedroll.shuffle.targetPartitions=200
-- set spark.bedroll.shuffle.minBytesPerTask=64m
SELECT count(*), max(m) FROM (SELECT user_id, max(id) AS m FROM events GROUP BY user_id);

--- A sort of 1.5M rows.
-- case max-bytes-32m
-- set spark.bedroll.shuffle.maxBytesPerTask=32m
SELECT sum(n) FROM (SELECT rank() OVER (PARTITION BY i.sku ORDER BY i.notes) AS n FROM events LATERAL VIEW explode(items) t AS i WHERE id % 4 = 0);

-- case max-bytes-256m
-- set spark.bedroll.shuffle.maxBytesPerTask=256m
SELECT sum(n) FROM (SELECT rank() OVER (PARTITION BY i.sku ORDER BY i.notes) AS n FROM events LATERAL VIEW explode(items) t AS i WHERE id % 4 = 0);

-- case max-bytes-4g
-- set spark.bedroll.shuffle.maxBytesPerTask=4g
SELECT sum(n) FROM (SELECT rank() OVER (PARTITION BY i.sku ORDER BY i.notes) AS n FROM events LATERAL VIEW explode(items) t AS i WHERE id % 4 = 0);

--- Small splits give the source about 30 tasks, and the ratio leaves room for the factor to matter.
-- case factor-1
-- set spark.sql.files.maxPartitionBytes=32m
-- set spark.bedroll.shuffle.partitioningRatio=16
-- set spark.bedroll.shuffle.minBytesPerTask=0
-- set spark.bedroll.shuffle.cardinalityTaskCountFactor=1
SELECT count(*), sum(c) FROM (SELECT n, count(*) AS c FROM (SELECT user_id, count(*) AS n FROM events GROUP BY user_id) GROUP BY n);

-- case factor-2
-- set spark.sql.files.maxPartitionBytes=32m
-- set spark.bedroll.shuffle.partitioningRatio=16
-- set spark.bedroll.shuffle.minBytesPerTask=0
-- set spark.bedroll.shuffle.cardinalityTaskCountFactor=2
SELECT count(*), sum(c) FROM (SELECT n, count(*) AS c FROM (SELECT user_id, count(*) AS n FROM events GROUP BY user_id) GROUP BY n);

-- case factor-4
-- set spark.sql.files.maxPartitionBytes=32m
-- set spark.bedroll.shuffle.partitioningRatio=16
-- set spark.bedroll.shuffle.minBytesPerTask=0
-- set spark.bedroll.shuffle.cardinalityTaskCountFactor=4
SELECT count(*), sum(c) FROM (SELECT n, count(*) AS c FROM (SELECT user_id, count(*) AS n FROM events GROUP BY user_id) GROUP BY n);
