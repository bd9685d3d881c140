/** Nested column pruning: which leaves of a nested column does this query need? */
package dev.bedroll.spark.prune;
