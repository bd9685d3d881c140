package dev.bedroll.spark.catalyst;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;

/**
 * An as-of join that Spark will run by sorting and merging.
 *
 * @param join has the same sides and type, and all the conditions
 * @param match the condition on the times. Its first conjunct gives the direction, if there is one
 * @param time by which Spark sorts the right side, if the query names it
 * @param distance by which the nearest is chosen, if there is no direction
 */
public record AsOf(Join join, Expression match, Optional<Expression> time, Expression distance) {}
