package dev.bedroll.spark.catalyst;

import org.apache.spark.sql.catalyst.expressions.CollationKey$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.Unnest;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.collection.immutable.Seq;

/** The few things that differ between Spark versions, as they are in 4.3. */
public final class SparkVersion {
    private SparkVersion() {}

    /** Whether {@code expression} is the generator behind Spark's UNNEST, which zips its children. */
    public static boolean isUnnest(Expression expression) {
        return expression instanceof Unnest;
    }

    /** Whether {@code expression} is an UNNEST whose last column numbers the rows from 1. */
    public static boolean isUnnestWithOrdinality(Expression expression) {
        return expression instanceof Unnest unnest && unnest.withOrdinality();
    }

    public static Generator unnest(Seq<Expression> arrays, boolean withOrdinality) {
        return new Unnest(arrays, withOrdinality);
    }

    /** Whether the Parquet reader takes a struct for null when a file has none of its requested fields. */
    public static boolean parquetLosesStructsOfMissingFields(SQLConf conf) {
        return (Boolean) conf.getConf(SQLConf.LEGACY_PARQUET_RETURN_NULL_STRUCT_IF_ALL_FIELDS_MISSING());
    }

    /** Rows with equal keys in one partition, of exactly {@code partitions} if that is given. */
    public static Distribution clustered(Seq<Expression> keys, Option<Object> partitions) {
        return new ClusteredDistribution(keys, false, partitions, false);
    }

    public static boolean isSkewedBroadcastJoin(SparkPlan plan) {
        return plan instanceof BroadcastHashJoinExec join && join.isSkewJoin();
    }

    /** {@code key} with each collated string replaced by bytes that are equal if the strings are. */
    public static Expression withCollationKeys(Expression key) {
        return CollationKey$.MODULE$.injectCollationKey(key);
    }
}
