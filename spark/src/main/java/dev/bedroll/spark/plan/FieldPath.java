package dev.bedroll.spark.plan;

import static dev.bedroll.spark.catalyst.Scala.list;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;

/** A column or a lambda's variable, and the ordinals of the struct fields that are taken from it in turn. */
public record FieldPath(ExprId root, List<Integer> ordinals) {
    public static Optional<FieldPath> of(Expression expression) {
        if (expression instanceof GetStructField get) {
            return of(get.child())
                    .map(struct -> new FieldPath(
                            struct.root,
                            Stream.concat(struct.ordinals.stream(), Stream.of(get.ordinal()))
                                    .toList()));
        }
        return expression instanceof Attribute || expression instanceof NamedLambdaVariable
                ? Optional.of(new FieldPath(((NamedExpression) expression).exprId(), List.of()))
                : Optional.empty();
    }

    /** The longest paths that {@code expression} reads. */
    public static Stream<FieldPath> allIn(Expression expression) {
        return of(expression)
                .map(Stream::of)
                .orElseGet(() -> list(expression.children()).stream().flatMap(FieldPath::allIn));
    }

    /** The root's ordinal among {@code columns} and then those of the fields, if it is one of them. */
    public Optional<List<Integer>> among(List<Attribute> columns) {
        return IntStream.range(0, columns.size())
                .filter(ordinal -> columns.get(ordinal).exprId().equals(root))
                .mapToObj(ordinal ->
                        Stream.concat(Stream.of(ordinal), ordinals.stream()).toList())
                .findFirst();
    }
}
