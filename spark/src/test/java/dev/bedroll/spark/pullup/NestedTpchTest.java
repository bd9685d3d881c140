package dev.bedroll.spark.pullup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestSpark;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TPC-H's orders, each with its line items nested in it. */
class NestedTpchTest {
    private static final SparkSession SPARK = TestSpark.newSession();
    private static final double SCALE = 0.001;

    @BeforeAll
    static void createOrders() {
        assumeTrue(TestSpark.isAtLeast("4.3"), "UNNEST needs Spark 4.3");
        Map<Long, List<Row>> items = new HashMap<>();
        for (LineItem item : new LineItemGenerator(SCALE, 1, 1)) {
            items.computeIfAbsent(item.getOrderKey(), key -> new ArrayList<>())
                    .add(RowFactory.create(item.getPartKey(), item.getQuantity(), item.getShipMode()));
        }
        List<Row> orders = new ArrayList<>();
        for (Order order : new OrderGenerator(SCALE, 1, 1)) {
            orders.add(RowFactory.create(
                    order.getOrderKey(), order.getCustomerKey(), order.getComment(), items.get(order.getOrderKey())));
        }
        SPARK.sql("CREATE DATABASE nested_tpch");
        SPARK.sql("USE nested_tpch");
        SPARK.createDataFrame(
                        orders,
                        StructType.fromDDL("orderkey LONG, custkey LONG, comment STRING,"
                                + " items ARRAY<STRUCT<partkey: LONG, quantity: LONG, shipmode: STRING>>"))
                .write()
                .saveAsTable("orders");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            REPARTITION(custkey) | AS t(i)                    | 0
            REPARTITION(custkey) | WITH ORDINALITY AS t(i, n) | n
            REBALANCE            | AS t(i)                    | 0
            REPARTITION(2)       | WITH ORDINALITY AS t(i, n) | n
            """)
    void selectAndInsertGiveTheSameRowsOnAndOff(String hint, String aliases, String number) {
        SparkSession.setActiveSession(SPARK);
        String select = "SELECT /*+ " + hint + " */ orderkey, custkey, comment, i.partkey, i.quantity, " + number
                + " AS n FROM orders CROSS JOIN UNNEST(items) " + aliases;
        SPARK.sql("DROP TABLE IF EXISTS flat");
        SPARK.sql("CREATE TABLE flat (o LONG, c LONG, comment STRING, p LONG, q LONG, n LONG) USING parquet");

        Outcome selected = Outcome.checked(SPARK, select);
        Outcome inserted = Outcome.of(SPARK.sql("INSERT INTO flat " + select));

        assertThat(List.of(selected, inserted))
                .allSatisfy(outcome -> assertThat(outcome.decisions())
                        .anyMatch(decision -> decision.feature().equals("pullUp") && decision.taken()));
        assertThat(Outcome.stock(SPARK, "TABLE flat").sortedRows())
                .hasSize(6005)
                .isEqualTo(selected.sortedRows());
    }
}
