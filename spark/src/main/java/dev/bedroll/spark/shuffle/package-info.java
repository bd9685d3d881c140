/** Gives each stage its number of tasks, and divides skewed sources fairly among theirs. */
package dev.bedroll.spark.shuffle;
