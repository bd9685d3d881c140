/** Bedroll's settings, each declared once. */
package dev.bedroll.spark.config;
