--- Bedroll's Parquet scan on Delta's files.

CREATE TABLE t USING delta PARTITIONED BY (p)
TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = true, 'delta.enableRowTracking' = true) AS
SELECT int(id) AS id, int(id % 2) AS p, map_from_entries(transform(sequence(0, 19), i -> struct('k' || i, id + i))) AS m
FROM range(0, 600, 1, 1);
ALTER TABLE t RENAME COLUMN m TO features;
DELETE FROM t WHERE id % 6 = 0;

-- case deleted-rows-and-a-filter
-- set spark.sql.parquet.columnarReaderBatchSize=70
-- counts ROWS_SKIPPED
-- counts ELEMENTS_SKIPPED
SELECT id, p, features['k3'], _metadata.row_id FROM t WHERE id % 15 = 0;

-- case deleted-rows-without-batches
-- set spark.sql.codegen.maxFields=1
-- counts RANGES
SELECT id, features FROM t WHERE id BETWEEN 100 AND 130;

-- case delta-counts-rows
-- set spark.databricks.delta.deletionVectors.useMetadataRowIndex=false
-- declined scan: Delta counts the rows
SELECT id, features['k3'] FROM t WHERE id % 15 = 0;
