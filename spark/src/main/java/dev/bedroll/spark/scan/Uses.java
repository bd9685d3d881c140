package dev.bedroll.spark.scan;

import static dev.bedroll.spark.catalyst.Scala.list;

import com.google.common.primitives.Ints;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.scan.read.Pick;
import dev.bedroll.spark.scan.read.Use;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.types.MapType;

/** What some expressions see of each column. An expression that is not known here sees all of its arguments. */
final class Uses {
    private static final int KEY = 0;
    private static final int VALUE = 1;

    private final Map<ExprId, Use> columns = new HashMap<>();

    Use of(NamedExpression column) {
        return columns.getOrDefault(column.exprId(), Use.NULLNESS);
    }

    Uses copy() {
        Uses copy = new Uses();
        copy.columns.putAll(columns);
        return copy;
    }

    void addWhole(Expression expression) {
        add(expression, Use.WHOLE);
    }

    /** Notes that {@code use} is made of the value of {@code expression}. */
    void add(Expression expression, Use use) {
        if (expression instanceof Attribute column) {
            columns.merge(column.exprId(), use, Use::and);
        } else if (expression instanceof Alias alias) {
            add(alias.child(), use);
        } else if (expression instanceof GetStructField get) {
            add(get.child(), Use.ofField(get.ordinal(), use));
        } else if (expression instanceof GetArrayStructFields get) {
            addFieldOfEach(get.child(), get.ordinal(), use);
        } else if (expression instanceof MapKeys keys) {
            addFieldOfEach(keys.child(), KEY, use);
        } else if (expression instanceof MapValues values) {
            addFieldOfEach(values.child(), VALUE, use);
        } else if (expression instanceof IsNull || expression instanceof IsNotNull) {
            add(expression.children().head(), Use.NULLNESS);
        } else if (expression instanceof Size size) {
            add(size.child(), Use.ofElements(Pick.ALL, Use.NULLNESS));
        } else if (expression instanceof GetMapValue
                || expression instanceof GetArrayItem
                || expression instanceof ElementAt) {
            addLookup((BinaryExpression) expression, use);
        } else if (expression instanceof ArrayContains contains && contains.left() instanceof MapKeys keys) {
            addMapLookup(keys.child(), contains.right(), Use.NULLNESS);
        } else if (expression instanceof ArrayFilter filter) {
            addMatches(filter.argument(), filter.function());
        } else {
            list(expression.children()).forEach(this::addWhole);
        }
    }

    private void addFieldOfEach(Expression list, int ordinal, Use use) {
        add(list, Use.ofElements(use.pick().inField(ordinal), Use.ofField(ordinal, use.element())));
    }

    /** An array that is too short for a subscript is read whole, so an error still gives its length. */
    private void addLookup(BinaryExpression lookup, Use use) {
        if (lookup.left().dataType() instanceof MapType) {
            addMapLookup(lookup.left(), lookup.right(), use);
            return;
        }
        long needed = lookup.right() instanceof Literal literal && literal.value() instanceof Integer subscript
                ? subscript + (lookup instanceof ElementAt ? 0L : 1L)
                : 0;
        Pick pick = needed > 0 ? Pick.first(Ints.saturatedCast(needed)) : Pick.ALL;
        add(lookup.left(), Use.ofElements(pick, use));
        addWhole(lookup.right());
    }

    private void addMapLookup(Expression map, Expression key, Use value) {
        Pick pick = KeyTest.keys(((MapType) map.dataType()).keyType(), List.of(key))
                .map(keys -> Pick.keys(List.of(KEY), keys))
                .orElse(Pick.ALL);
        add(map, Use.ofElements(pick, Use.ofField(KEY, Use.WHOLE).and(Use.ofField(VALUE, value))));
        addWhole(key);
    }

    /** A lambda with a second argument sees each element's position. */
    private void addMatches(Expression array, Expression function) {
        Pick pick =
                function instanceof LambdaFunction lambda && lambda.arguments().size() == 1 && lambda.deterministic()
                        ? KeyTest.pick(
                                Expressions.conjuncts(lambda.function()),
                                Map.of(lambda.arguments().head().exprId(), List.of()))
                        : Pick.ALL;
        add(array, Use.ofElements(pick, Use.WHOLE));
        addWhole(function);
    }
}
