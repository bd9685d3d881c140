-- Loads the classes that most first queries need, for the archive that scripts/start makes.
CREATE TABLE t USING parquet AS
SELECT 'chr1' AS chrom, id AS start, id + 9 AS `end`, array(named_struct('x', id, 'y', 'a')) AS items FROM range(99);
SELECT chrom, sum(x) FROM t CROSS JOIN UNNEST(items) AS i WHERE start > 1 GROUP BY chrom ORDER BY 2 LIMIT 9;
SELECT a.start, b.end FROM t a JOIN t b ON a.interval INTERSECTS b.interval;
SELECT count(*) FROM t a JOIN t b USING (start);
INSERT OVERWRITE DIRECTORY '${spark.sql.warehouse.dir}/files' USING parquet SELECT * FROM t;
SELECT count(*) FROM parquet.`${spark.sql.warehouse.dir}/files`;
