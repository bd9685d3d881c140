/** The {@code bed} data source, and what any reader of text files needs. */
package dev.bedroll.spark.bed;
