package dev.bedroll.spark.syntax;

import java.util.List;

/**
 * How an UNNEST was written, apart from its arguments.
 *
 * @param qualifier the table alias, if the columns must carry it themselves
 * @param names the column aliases, if any
 * @param outer whether an input row with no elements is kept
 */
record UnnestClause(boolean ordinality, List<String> qualifier, List<String> names, boolean outer) {}
