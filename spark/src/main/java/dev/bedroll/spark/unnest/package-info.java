/**
 * UNNEST and the explode family, without copying. A <em>parent</em> is an input row; it has one or more
 * <em>collections</em>, which are zipped, and gives an output row for each of their <em>elements</em>.
 */
package dev.bedroll.spark.unnest;
