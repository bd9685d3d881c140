/** Estimates the rows and bytes of a logical plan, with the fan-outs and widths that Spark's own statistics lack. */
package dev.bedroll.spark.estimate;
