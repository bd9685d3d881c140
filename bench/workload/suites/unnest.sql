--- Expanding arrays without copying.

-- case plain
-- want time <= 1.05 hand
SELECT sum(x) FROM events, LATERAL UNNEST(tags) AS t(x);
-- hand
SELECT sum(x) FROM events LATERAL VIEW explode(tags) t AS x;
-- duck
SELECT sum(x) FROM (SELECT unnest(tags) AS x FROM events);

-- case wide-parent
-- want time <= 1.05 hand
-- want time <= 0.4 stock
SELECT sum(x + octet_length(payload)) FROM events, LATERAL UNNEST(tags) AS t(x);
-- hand
SELECT sum(x + octet_length(payload)) FROM events LATERAL VIEW explode(tags) t AS x;
-- duck
SELECT sum(x + strlen(payload)) FROM (SELECT payload, unnest(tags) AS x FROM events);

-- case zip
-- want time <= 0.4 stock
SELECT sum(coalesce(a, 0) + coalesce(b, 0) + n) FROM events, LATERAL UNNEST(tags, scores) WITH ORDINALITY AS t(a, b, n);
-- duck
SELECT sum(coalesce(a, 0) + coalesce(b, 0) + n)
FROM (SELECT unnest(tags) AS a, unnest(scores) AS b, unnest(range(1, greatest(len(tags), len(scores)) + 1)) AS n FROM events);

-- case parent-expression
-- want time <= 0.1 stock
-- want time <= 0.2 duck
SELECT sum(length(regexp_replace(payload, '[0-9]+', '')) + x) FROM events LATERAL VIEW explode(tags) t AS x WHERE id < 25000;
-- duck
SELECT sum(length(regexp_replace(payload, '[0-9]+', '', 'g')) + x) FROM (SELECT payload, unnest(tags) AS x FROM events WHERE id < 25000);
