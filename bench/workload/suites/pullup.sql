--- Shuffling rows before they are expanded. The hand queries move the shuffle by hand.

-- case repartition
-- want shuffle <= 1.1 hand
-- want time <= 1.15 hand
-- want time <= 0.4 stock
SELECT sum(x + ascii(payload))
FROM (SELECT /*+ REPARTITION(user_id) */ user_id, payload, x FROM events LATERAL VIEW explode(tags) t AS x);
-- hand
SELECT sum(x + ascii(payload))
FROM (SELECT /*+ REPARTITION(user_id) */ user_id, payload, tags FROM events) LATERAL VIEW explode(tags) t AS x;

-- case rebalance
-- want shuffle <= 1.1 hand
-- want time <= 1.15 hand
SELECT sum(x + ascii(payload))
FROM (SELECT /*+ REBALANCE */ payload, x FROM events LATERAL VIEW explode(tags) t AS x);
-- hand
SELECT sum(x + ascii(payload))
FROM (SELECT /*+ REBALANCE */ payload, tags FROM events) LATERAL VIEW explode(tags) t AS x;

-- case join
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- want shuffle <= 1.1 hand
-- want time <= 1.15 hand
-- want time <= 0.3 stock
SELECT sum(x * country + ascii(payload))
FROM (SELECT user_id, payload, x FROM events LATERAL VIEW explode(tags) t AS x) e JOIN users u USING (user_id);
-- hand
SELECT sum(x * country + ascii(payload))
FROM (SELECT payload, tags, country FROM events JOIN users USING (user_id)) LATERAL VIEW explode(tags) t AS x;
-- duck
SELECT sum(x * country + ascii(payload)) FROM (SELECT user_id, payload, unnest(tags) AS x FROM events) e JOIN users u USING (user_id);

-- case shrinking-chain
-- want shuffle <= 1.05 stock
-- want time <= 1.1 stock
SELECT sum(h) FROM (SELECT /*+ REPARTITION(user_id) */ user_id, length(i) AS h FROM events LATERAL VIEW explode(items.notes) t AS i);
