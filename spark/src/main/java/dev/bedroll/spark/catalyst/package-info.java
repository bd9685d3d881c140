/** Hides Catalyst's Scala plumbing, so that rules and operators read as plain Java. */
package dev.bedroll.spark.catalyst;
