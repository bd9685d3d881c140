--- Five queries of TPC-H on one nested table, each checked against the generator's text on the flat tables.
--- DuckDB unnests in the select list, which it runs faster than a lateral join.

-- mean time <= 0.333 stock
-- mean time <= 1 duck

-- case nested-q1
SELECT l.l_returnflag, l.l_linestatus, sum(l.l_quantity), sum(l.l_extendedprice), sum(l.l_extendedprice * (1 - l.l_discount)),
  sum(l.l_extendedprice * (1 - l.l_discount) * (1 + l.l_tax)), avg(l.l_quantity), avg(l.l_extendedprice), avg(l.l_discount), count(*)
FROM nested_customer, LATERAL UNNEST(c_orders) AS a(o), LATERAL UNNEST(o.o_lineitems) AS b(l)
WHERE l.l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2 ORDER BY 1, 2;
-- flat tpch 1
-- duck
SELECT l.l_returnflag, l.l_linestatus, sum(l.l_quantity), sum(l.l_extendedprice), sum(l.l_extendedprice * (1 - l.l_discount)),
  sum(l.l_extendedprice * (1 - l.l_discount) * (1 + l.l_tax)), avg(l.l_quantity), avg(l.l_extendedprice), avg(l.l_discount), count(*)
FROM (SELECT unnest(o.o_lineitems) AS l FROM (SELECT unnest(c_orders) AS o FROM nested_customer))
WHERE l.l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2 ORDER BY 1, 2;

-- case nested-q3
SELECT o.o_orderkey, sum(l.l_extendedprice * (1 - l.l_discount)), o.o_orderdate, o.o_shippriority
FROM nested_customer, LATERAL UNNEST(c_orders) AS a(o), LATERAL UNNEST(o.o_lineitems) AS b(l)
WHERE c_mktsegment = 'BUILDING' AND o.o_orderdate < DATE '1995-03-15' AND l.l_shipdate > DATE '1995-03-15'
GROUP BY 1, 3, 4 ORDER BY 2 DESC, 3 LIMIT 10;
-- flat tpch 3
-- duck
SELECT o.o_orderkey, sum(l.l_extendedprice * (1 - l.l_discount)), o.o_orderdate, o.o_shippriority
FROM (SELECT c_mktsegment, o, unnest(o.o_lineitems) AS l FROM (SELECT c_mktsegment, unnest(c_orders) AS o FROM nested_customer))
WHERE c_mktsegment = 'BUILDING' AND o.o_orderdate < DATE '1995-03-15' AND l.l_shipdate > DATE '1995-03-15'
GROUP BY 1, 3, 4 ORDER BY 2 DESC, 3 LIMIT 10;

-- case nested-q4
SELECT o.o_orderpriority, count(DISTINCT o.o_orderkey)
FROM nested_customer, LATERAL UNNEST(c_orders) AS a(o), LATERAL UNNEST(o.o_lineitems) AS b(l)
WHERE o.o_orderdate >= DATE '1993-07-01' AND o.o_orderdate < DATE '1993-10-01' AND l.l_commitdate < l.l_receiptdate
GROUP BY 1 ORDER BY 1;
-- flat tpch 4
-- duck
SELECT o.o_orderpriority, count(DISTINCT o.o_orderkey)
FROM (SELECT o, unnest(o.o_lineitems) AS l FROM (SELECT unnest(c_orders) AS o FROM nested_customer))
WHERE o.o_orderdate >= DATE '1993-07-01' AND o.o_orderdate < DATE '1993-10-01' AND l.l_commitdate < l.l_receiptdate
GROUP BY 1 ORDER BY 1;

-- case nested-q6
SELECT sum(l.l_extendedprice * l.l_discount)
FROM nested_customer, LATERAL UNNEST(c_orders) AS a(o), LATERAL UNNEST(o.o_lineitems) AS b(l)
WHERE l.l_shipdate >= DATE '1994-01-01' AND l.l_shipdate < DATE '1995-01-01' AND l.l_discount BETWEEN 0.05 AND 0.07 AND l.l_quantity < 24;
-- flat tpch 6
-- duck
SELECT sum(l.l_extendedprice * l.l_discount)
FROM (SELECT unnest(o.o_lineitems) AS l FROM (SELECT unnest(c_orders) AS o FROM nested_customer))
WHERE l.l_shipdate >= DATE '1994-01-01' AND l.l_shipdate < DATE '1995-01-01' AND l.l_discount BETWEEN 0.05 AND 0.07 AND l.l_quantity < 24;

-- case nested-q12
SELECT l.l_shipmode, count_if(o.o_orderpriority IN ('1-URGENT', '2-HIGH')), count_if(o.o_orderpriority NOT IN ('1-URGENT', '2-HIGH'))
FROM nested_customer, LATERAL UNNEST(c_orders) AS a(o), LATERAL UNNEST(o.o_lineitems) AS b(l)
WHERE l.l_shipmode IN ('MAIL', 'SHIP') AND l.l_commitdate < l.l_receiptdate AND l.l_shipdate < l.l_commitdate
  AND l.l_receiptdate >= DATE '1994-01-01' AND l.l_receiptdate < DATE '1995-01-01'
GROUP BY 1 ORDER BY 1;
-- flat tpch 12
-- duck
SELECT l.l_shipmode, count_if(o.o_orderpriority IN ('1-URGENT', '2-HIGH')), count_if(o.o_orderpriority NOT IN ('1-URGENT', '2-HIGH'))
FROM (SELECT o, unnest(o.o_lineitems) AS l FROM (SELECT unnest(c_orders) AS o FROM nested_customer))
WHERE l.l_shipmode IN ('MAIL', 'SHIP') AND l.l_commitdate < l.l_receiptdate AND l.l_shipdate < l.l_commitdate
  AND l.l_receiptdate >= DATE '1994-01-01' AND l.l_receiptdate < DATE '1995-01-01'
GROUP BY 1 ORDER BY 1;
