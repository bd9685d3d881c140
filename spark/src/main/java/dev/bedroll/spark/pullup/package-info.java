/** Moves shuffles, sorts and joins below the operators that expand their input. */
package dev.bedroll.spark.pullup;
