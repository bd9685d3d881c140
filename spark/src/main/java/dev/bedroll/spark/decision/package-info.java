/** Records what each rule did or declined to do, and why. */
package dev.bedroll.spark.decision;
