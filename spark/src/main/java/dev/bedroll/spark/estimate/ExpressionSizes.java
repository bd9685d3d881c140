package dev.bedroll.spark.estimate;

import static dev.bedroll.spark.catalyst.Scala.list;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.ArraySort;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.ArraysZip;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Flatten;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapEntries;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.Md5;
import org.apache.spark.sql.catalyst.expressions.Reverse;
import org.apache.spark.sql.catalyst.expressions.Sequence;
import org.apache.spark.sql.catalyst.expressions.Sha1;
import org.apache.spark.sql.catalyst.expressions.Sha2;
import org.apache.spark.sql.catalyst.expressions.Slice;
import org.apache.spark.sql.catalyst.expressions.SortArray;
import org.apache.spark.sql.catalyst.expressions.String2StringExpression;
import org.apache.spark.sql.catalyst.expressions.String2TrimExpression;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringRepeat;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.TaggingExpression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The size of what an expression computes, from the sizes of its input columns. */
final class ExpressionSizes {
    private static final int MD5_DIGITS = 32;
    private static final int SHA1_DIGITS = 40;
    private static final int SHA256_DIGITS = 64;
    private static final int PRINTED_NUMBER_LENGTH = 16;

    private final Function<Attribute, ValueSize> columns;

    ExpressionSizes(Function<Attribute, ValueSize> columns) {
        this.columns = columns;
    }

    ValueSize of(Expression expression) {
        DataType type = expression.dataType();
        List<Expression> arguments = list(expression.children());
        if (expression instanceof Attribute column) {
            return columns.apply(column);
        }
        if (expression instanceof Literal literal) {
            return Sizes.measure(Collections.singletonList(literal.value()), type);
        }
        if (keepsSize(expression)) {
            return of(arguments.get(0));
        }
        if (expression instanceof GetStructField get && of(get.child()) instanceof ValueSize.Struct struct) {
            return struct.fields().get(get.ordinal());
        }
        if ((expression instanceof GetArrayItem || expression instanceof GetMapValue || expression instanceof ElementAt)
                && of(arguments.get(0)) instanceof ValueSize.Repeated collection) {
            return collection.last();
        }
        if (expression instanceof CreateNamedStruct struct) {
            return new ValueSize.Struct(
                    list(struct.valExprs()).stream().map(this::of).toList());
        }
        if (Sizes.isFixed(type)) {
            return Sizes.guess(type);
        }
        if (expression instanceof Coalesce || expression instanceof If) {
            return largest(expression instanceof If ? arguments.subList(1, 3) : arguments);
        }
        ValueSize size = type instanceof ArrayType array
                ? array(expression, arguments, array)
                : type instanceof StringType || type instanceof BinaryType ? text(expression, arguments) : null;
        return size == null ? Sizes.guess(type) : size;
    }

    private static boolean keepsSize(Expression expression) {
        return expression instanceof Alias
                || expression instanceof TaggingExpression
                || expression instanceof String2StringExpression
                || expression instanceof String2TrimExpression
                || expression instanceof Reverse
                || expression instanceof SortArray
                || expression instanceof ArraySort
                || (expression instanceof Cast cast
                        && (DataType.equalsStructurally(cast.child().dataType(), cast.dataType(), true)
                                || (cast.child().dataType() instanceof IntegralType
                                        && cast.dataType() instanceof LongType)));
    }

    private ValueSize.@Nullable Repeated array(Expression expression, List<Expression> arguments, ArrayType type) {
        if (expression instanceof CreateArray && !arguments.isEmpty()) {
            return ValueSize.Repeated.array(arguments.size(), true, largest(arguments));
        }
        if (expression instanceof ArrayRepeat repeat) {
            return counted(mean(repeat.right()), of(repeat.left()));
        }
        if (expression instanceof Sequence sequence && type.elementType() instanceof IntegralType) {
            double step =
                    sequence.stepOpt().isEmpty() ? 1 : mean(sequence.stepOpt().get());
            return counted(
                    Math.abs((mean(sequence.stop()) - mean(sequence.start())) / step) + 1,
                    Sizes.guess(type.elementType()));
        }
        if (expression instanceof ArraysZip && !arguments.isEmpty()) {
            return zipped(arguments);
        }
        if (arguments.isEmpty() || !(of(arguments.get(0)) instanceof ValueSize.Repeated input)) {
            return null;
        }
        if (expression instanceof GetArrayStructFields get && input.last() instanceof ValueSize.Struct struct) {
            return input.arrayOf(struct.fields().get(get.ordinal()));
        }
        if (expression instanceof MapKeys || expression instanceof MapValues) {
            return input.arrayOf(expression instanceof MapKeys ? input.parts().get(0) : input.last());
        }
        if (expression instanceof MapEntries) {
            return input.arrayOf(new ValueSize.Struct(input.parts()));
        }
        if (expression instanceof ArrayTransform) {
            return input.arrayOf(Sizes.guess(type.elementType()));
        }
        if (expression instanceof Slice slice && input.countKnown()) {
            return counted(Math.min(input.count(), mean(slice.length())), input.last());
        }
        if (expression instanceof Flatten && input.last() instanceof ValueSize.Repeated inner) {
            return ValueSize.Repeated.array(
                    input.count() * inner.count(), input.countKnown() && inner.countKnown(), inner.last());
        }
        return null;
    }

    /** Arrays side by side, as an array of structs. */
    ValueSize.Repeated zipped(List<Expression> arrays) {
        List<ValueSize.Repeated> sizes =
                arrays.stream().map(array -> (ValueSize.Repeated) of(array)).toList();
        return ValueSize.Repeated.array(
                sizes.stream().mapToDouble(ValueSize.Repeated::count).max().orElse(0),
                sizes.stream().allMatch(ValueSize.Repeated::countKnown),
                new ValueSize.Struct(
                        sizes.stream().map(ValueSize.Repeated::last).toList()));
    }

    private static ValueSize.Repeated counted(double count, ValueSize element) {
        boolean known = Double.isFinite(count);
        return ValueSize.Repeated.array(known ? Math.max(0, count) : Sizes.GUESSED_ELEMENTS, known, element);
    }

    private @Nullable ValueSize text(Expression expression, List<Expression> arguments) {
        double length = Double.NaN;
        if (expression instanceof Md5 || expression instanceof Sha1) {
            length = expression instanceof Md5 ? MD5_DIGITS : SHA1_DIGITS;
        } else if (expression instanceof Sha2 sha) {
            length = mean(sha.right()) == 0 ? SHA256_DIGITS : mean(sha.right()) / 4;
        } else if (expression instanceof StringRepeat repeat) {
            length = length(repeat.str()) * mean(repeat.times());
        } else if (expression instanceof StringLPad || expression instanceof StringRPad) {
            length = mean(arguments.get(1));
        } else if (expression instanceof Substring substring) {
            length = Math.min(length(substring.str()), mean(substring.len()));
        } else if (expression instanceof Concat) {
            length = arguments.stream().mapToDouble(this::length).sum();
        } else if (expression instanceof Cast cast) {
            length = Sizes.isFixed(cast.child().dataType()) ? PRINTED_NUMBER_LENGTH : length(cast.child());
        }
        return Double.isFinite(length) ? new ValueSize.Blob(Math.max(0, length), true) : null;
    }

    /** NaN if unknown. */
    private double length(Expression text) {
        return of(text) instanceof ValueSize.Blob blob && blob.known() ? blob.length() : Double.NaN;
    }

    /** NaN if unknown. */
    private double mean(Expression number) {
        return span(number).map(span -> span.min() / 2 + span.max() / 2).orElse(Double.NaN);
    }

    Optional<ValueSize.Span> span(Expression number) {
        return of(number) instanceof ValueSize.Fixed fixed ? fixed.span() : Optional.empty();
    }

    private ValueSize largest(List<Expression> alternatives) {
        return largestOf(alternatives.stream().map(this::of).toList());
    }

    /** A size that is not known may be the largest. */
    static ValueSize largestOf(List<ValueSize> sizes) {
        ValueSize largest = Collections.max(
                sizes, Comparator.comparing((ValueSize size) -> !size.known()).thenComparing(ValueSize::bytes));
        return largest instanceof ValueSize.Fixed fixed ? new ValueSize.Fixed(fixed.slot(), Optional.empty()) : largest;
    }
}
