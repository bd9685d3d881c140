--- What a forced pull-up costs or saves at small gains. --explain shows the estimated gain as BedrollExpanded.

-- case fan-out-1
-- set spark.bedroll.pullUp.strategy=always
SELECT sum(x + ascii(payload))
FROM (SELECT /*+ REPARTITION(8, user_id) */ user_id, payload, x FROM baskets LATERAL VIEW explode(ones) t AS x);

-- case fan-out-2
-- set spark.bedroll.pullUp.strategy=always
SELECT sum(x + ascii(payload))
FROM (SELECT /*+ REPARTITION(8, user_id) */ user_id, payload, x FROM baskets LATERAL VIEW explode(twos) t AS x);

-- case fan-out-4
-- set spark.bedroll.pullUp.strategy=always
SELECT sum(x + ascii(payload))
FROM (SELECT /*+ REPARTITION(8, user_id) */ user_id, payload, x FROM baskets LATERAL VIEW explode(fours) t AS x);
