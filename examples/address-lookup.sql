-- Visits by network, with those from no known network last.
SELECT network, count(*) AS visits
FROM 'data/visits.csv' LEFT JOIN 'data/blocks.csv' ON ip BETWEEN lo AND hi
GROUP BY network ORDER BY network NULLS LAST;
