--- Task counts, and fair splits of a source.

-- case deep-pipeline
-- set spark.sql.autoBroadcastJoinThreshold=-1
-- want time <= 0.85 stock
SELECT count(*), sum(m) FROM (
  SELECT n, max(c) AS m FROM (
    SELECT country, n, count(*) AS c
    FROM (SELECT user_id, count(*) AS n FROM events GROUP BY user_id) JOIN users USING (user_id)
    GROUP BY country, n)
  GROUP BY n);
-- duck
SELECT count(*), sum(m) FROM (
  SELECT n, max(c) AS m FROM (
    SELECT country, n, count(*) AS c
    FROM (SELECT user_id, count(*) AS n FROM events GROUP BY user_id) JOIN users USING (user_id)
    GROUP BY country, n)
  GROUP BY n);

-- case skewed-source
-- want share <= 0.55
-- want time <= 0.7 stock
SELECT sum(ascii(md5(CAST(page AS STRING)))) FROM clicks;
