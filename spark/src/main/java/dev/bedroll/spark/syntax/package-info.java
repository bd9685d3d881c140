/**
 * The SQL additions. Each is sugar for a plan that stock Spark can run, applies only to text that stock Spark rejects,
 * and works whatever the settings, so that a saved view always opens.
 */
package dev.bedroll.spark.syntax;
