package dev.bedroll.spark.catalyst;

import org.apache.spark.sql.catalyst.expressions.CollationKey;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.types.StringType;

/** Collation keys in Spark 4.0. */
public final class Collations {
    private Collations() {}

    /** For a collated string, bytes that are equal if the strings are. One inside a nested value stays as it is. */
    public static Expression withKeys(Expression key) {
        return key.dataType() instanceof StringType text && !UnsafeRowUtils.isBinaryStable(text)
                ? new CollationKey(key)
                : key;
    }
}
