--- Kinds of fault that users of other engines have met.

-- case null-element-is-not-a-struct-of-nulls
-- reads xs:array<struct<a:int,b:int>>
-- rows (0,false,1,2) (1,true,null,null) (2,false,null,null)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT array(named_struct('a', 1, 'b', 2, 'c', 3), NULL, named_struct('a', CAST(NULL AS INT), 'b', CAST(NULL AS INT), 'c', 9)) AS xs;
SELECT p, x IS NULL, x.a, x.b FROM t LATERAL VIEW posexplode(xs) v AS p, x;

-- case fields-missing-from-an-old-file
-- reads xs:array<struct<b:int,c:int>>
-- rows (false,null,null) (false,null,null)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT array(named_struct('a', 1), named_struct('a', 2)) AS xs;
CREATE OR REPLACE TEMP VIEW evolved (xs ARRAY<STRUCT<a: INT, b: INT, c: INT>>) USING parquet OPTIONS (path '$DIR/t');
SELECT x IS NULL, x.b, x.c FROM evolved LATERAL VIEW explode(xs) v AS x;

-- case outer-with-position
-- plan BedrollDictionaryUnnest
-- rows (1,0,4) (2,null,null) (3,null,null) (4,0,null)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT * FROM VALUES (1, array(4)), (2, array()), (3, NULL), (4, array(CAST(NULL AS INT))) v(k, a);
SELECT k, p, e FROM t LATERAL VIEW OUTER posexplode(a) v AS p, e;

-- case letter-case-of-fields
-- reads xs:array<struct<sku:int,qty:int>>
-- rows (7,7,2)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT array(named_struct('sku', 7, 'qty', 2, 'note', 0)) AS xs;
SELECT x.SKU, x.sku, x.Qty FROM t LATERAL VIEW explode(xs) v AS x;

-- case offsets-after-a-filter
-- plan BedrollDictionaryUnnest
-- rows (2,0,4) (3,0,5) (3,1,6)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT /*+ COALESCE(1) */ * FROM VALUES (1, array(1, 2, 3)), (2, array(4)), (3, array(5, 6)) v(k, a);
SELECT k, posexplode(a) FROM t WHERE k % 5 > 1;

-- case fields-of-one-type-keep-their-places
-- reads xs:array<struct<b:int,c:int>>
-- rows (3,2)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT array(named_struct('a', 1, 'b', 2, 'c', 3)) AS xs;
SELECT x.c, x.b FROM t LATERAL VIEW explode(xs) v AS x;

-- case legacy-list-with-a-field-named-element
-- reads xs:array<struct<element:int>>
-- set spark.sql.parquet.writeLegacyFormat=true
-- rows (1)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT array(named_struct('element', 1, 'other', 2)) AS xs;
SELECT x.element FROM t LATERAL VIEW explode(xs) v AS x;

-- case map-keys-that-differ-only-in-a-pruned-field
-- reads m:map<struct<a:int>,string>
-- rows (1,x) (1,y)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT map(named_struct('a', 1, 'b', 1), 'x', named_struct('a', 1, 'b', 2), 'y') AS m;
SELECT k.a, v FROM t LATERAL VIEW explode(m) z AS k, v;

-- case parent-expression-that-fails-on-an-empty-row
-- plan BedrollDictionaryUnnest
-- rows (2,1)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT /*+ COALESCE(1) */ * FROM VALUES (0, array()), (5, array(1)) v(d, a);
SELECT 10 DIV d, e FROM t LATERAL VIEW explode(a) v AS e;

-- case whole-element-compared
-- reads xs:array<struct<a:int,b:int>>
-- rows (1) (1)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT array(named_struct('a', 1, 'b', 1), named_struct('a', 1, 'b', 2)) AS xs;
SELECT x.a FROM t LATERAL VIEW explode(array_distinct(xs)) v AS x;

-- case unnest-spreads-a-row
-- reads b:array<struct<x:int,y:int>>
-- new syntax
-- rows (1,2) (null,null)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT array(named_struct('x', 1, 'y', 2, 'z', 3), NULL) AS b;
SELECT r.x, r.y FROM t CROSS JOIN UNNEST(b) AS r;
-- hand
SELECT r.x, r.y FROM t LATERAL VIEW explode(b) v AS r;

-- case unnest-a-map
-- reads d:map<int,struct<x:int,y:int>>
-- new syntax
-- rows (1,2)
DROP TABLE IF EXISTS t;
CREATE TABLE t USING parquet LOCATION '$DIR/t' AS SELECT map(8, named_struct('x', 1, 'y', 2, 'z', 3)) AS d;
SELECT v.x, v.y FROM t CROSS JOIN UNNEST(d) AS m(k, v);
-- hand
SELECT v.x, v.y FROM t LATERAL VIEW explode(d) m AS k, v;

-- case cache-claims-no-partitioning-on-a-dropped-key
-- rows (1,320) (2,210) (3,100)
CREATE TABLE bucketed USING parquet CLUSTERED BY (k) INTO 3 BUCKETS AS
SELECT id % 4 AS k, id % 5 AS x, sequence(1, int(id % 3) + 1) AS a FROM range(40);
CACHE TABLE elements AS SELECT explode(a) AS v FROM bucketed WHERE k <> x;
SELECT /*+ BROADCAST(bucketed) */ k, count(*) FROM bucketed JOIN elements ON k = v GROUP BY k;
