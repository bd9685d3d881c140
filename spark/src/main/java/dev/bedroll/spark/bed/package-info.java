/** The {@code bed} data source. */
package dev.bedroll.spark.bed;
