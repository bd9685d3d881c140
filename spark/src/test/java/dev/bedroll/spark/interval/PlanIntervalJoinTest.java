package dev.bedroll.spark.interval;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import scala.Option;

class PlanIntervalJoinTest {
    @Test
    void aSampleAtRunTimeIsNotCounted() {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(SQLConf.AUTO_BROADCASTJOIN_THRESHOLD().key(), -1);
        Dataset<Row> query = spark.range(0, 100, 1, 2)
                .observe("seen", expr("count(*)"))
                .join(
                        spark.sql("SELECT id % 2 AS parity, id AS lo, id + 3 AS hi FROM range(50)")
                                .observe("windows", expr("count(*)")),
                        expr("id % 2 = parity AND id < hi AND lo < id"));

        Outcome outcome = Outcome.of(query);

        assertThat(outcome.operators(IntervalJoinExec.class)).hasSize(1);
        assertThat(outcome.rows()).hasSize(50);
        assertThat(query.queryExecution().observedMetrics().apply("windows").getLong(0))
                .isEqualTo(50);
        assertThat(query.queryExecution().observedMetrics().apply("seen").getLong(0))
                .isEqualTo(100);
    }

    @Test
    void aJoinThatLacksAColumnIsLeftToSpark() {
        Join join = (Join) TestSpark.newSession()
                .sql("FROM range(9) a JOIN range(9) b ON a.id BETWEEN b.id AND b.id + 2")
                .queryExecution()
                .optimizedPlan();
        Expression stray = new IsNull(Expressions.newAttribute("stray", DataTypes.LongType, true));
        LogicalPlan broken = Trees.<LogicalPlan>with(
                join, "condition", Option.apply(new And(join.condition().get(), stray)));

        assertThat(new PlanIntervalJoin().apply(join).size()).isOne();
        assertThat(new PlanIntervalJoin().apply(broken).size()).isZero();
    }
}
