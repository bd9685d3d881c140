package dev.bedroll.spark.catalyst;

import org.apache.spark.sql.catalyst.expressions.CollationKey$;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Collation keys, as Spark makes them since 4.1. */
public final class Collations {
    private Collations() {}

    /** {@code key} with each collated string replaced by bytes that are equal if the strings are. */
    public static Expression withKeys(Expression key) {
        return CollationKey$.MODULE$.injectCollationKey(key);
    }
}
