/** What Bedroll's Parquet scan does in a task: from a range of a file to batches of vectors. */
package dev.bedroll.spark.scan.read;
