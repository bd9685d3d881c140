--- Workloads for sweeping the partitioning ratio, with deep-pipeline. Small splits give the sources about 30 tasks.

-- case large-join
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- set spark.sql.files.maxPartitionBytes=32m
SELECT country, max(payload) FROM events JOIN users USING (user_id) GROUP BY country;

--- Few keys of very different weight, and much work for each row after the shuffle.
-- case heavy-groups
-- set spark.sql.files.maxPartitionBytes=32m
SELECT sum(length(regexp_replace(payload, '[0-9]+', '')))
FROM (SELECT CAST(ln(user_id + 1) * 3 AS INT) AS k, payload FROM events DISTRIBUTE BY k);
