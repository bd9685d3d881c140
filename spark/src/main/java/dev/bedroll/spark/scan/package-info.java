/**
 * Bedroll's own Parquet scan. The operators above it stay as they are, so all that it is told about them is a
 * permission: to leave out rows that a filter would drop, and parts of values that nothing looks at.
 */
package dev.bedroll.spark.scan;
