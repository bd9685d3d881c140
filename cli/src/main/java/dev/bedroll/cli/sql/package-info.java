/** Turns the user's text into statements for Spark, and finds Spark's positions in it again. */
package dev.bedroll.cli.sql;
