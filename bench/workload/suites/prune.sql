--- Reading only the needed leaves of nested columns. The hand queries read views whose schemas were narrowed by hand.

-- case two-fields
-- want read <= 1.15 hand
-- want time <= 1.15 hand
-- want time <= 0.5 duck
SELECT round(sum(i.qty * i.price)) FROM events, LATERAL UNNEST(items) AS t(i);
-- hand
SELECT round(sum(i.qty * i.price)) FROM priced LATERAL VIEW explode(items) t AS i;
-- duck
SELECT round(sum(i.qty * i.price)) FROM (SELECT unnest(items) AS i FROM events);

-- case map-values
-- want read <= 1.15 hand
-- want time <= 1.15 hand
SELECT sum(v.x + v.y) FROM events LATERAL VIEW explode(metrics) t AS k, v;
-- hand
SELECT sum(v.x + v.y) FROM plotted LATERAL VIEW explode(metrics) t AS k, v;
-- duck
SELECT sum(v.x + v.y) FROM (SELECT unnest(map_values(metrics)) AS v FROM events);

-- case two-levels
-- want read <= 1.15 hand
-- want time <= 1.15 hand
-- want time <= 1 duck
SELECT sum(p.w * p.h) FROM events LATERAL VIEW explode(items) t AS i LATERAL VIEW explode(i.parts) u AS p;
-- hand
SELECT sum(p.w * p.h) FROM sized LATERAL VIEW explode(items) t AS i LATERAL VIEW explode(i.parts) u AS p;
-- duck
SELECT sum(p.w * p.h) FROM (SELECT unnest(i.parts) AS p FROM (SELECT unnest(items) AS i FROM events));

-- case lambda
-- want read <= 1.15 hand
-- want time <= 1.15 hand
-- want time <= 0.5 duck
SELECT sum(size(filter(items, x -> x.price > 50 AND x.qty > 1))) FROM events;
-- hand
SELECT sum(size(filter(items, x -> x.price > 50 AND x.qty > 1))) FROM priced;
-- duck
SELECT sum(len(list_filter(items, lambda x: x.price > 50 AND x.qty > 1))) FROM events;

-- case size-only
-- want read <= 1.15 hand
-- want time <= 0.5 duck
SELECT sum(size(items)) FROM events;
-- hand
SELECT sum(size(items)) FROM counted;
-- duck
SELECT sum(len(items)) FROM events;
