package dev.bedroll.spark.footer;

import java.util.Comparator;
import java.util.function.BinaryOperator;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Makes and merges {@link Bounds}. */
final class BoundsMath {
    private BoundsMath() {}

    /** Parquet's library has already dropped what it distrusts: NaN, unknown sort orders, writers with known bugs. */
    static @Nullable Bounds of(Statistics<?> statistics) {
        if (!statistics.hasNonNullValue()) {
            return null;
        }
        Object min = statistics.genericGetMin();
        Object max = statistics.genericGetMax();
        return switch (statistics.type().getPrimitiveTypeName()) {
            case BOOLEAN -> new Bounds.OfLong((Boolean) min ? 1 : 0, (Boolean) max ? 1 : 0);
            case INT32 ->
                isUnsigned(statistics.type())
                        ? new Bounds.OfLong(
                                Integer.toUnsignedLong((Integer) min), Integer.toUnsignedLong((Integer) max))
                        : new Bounds.OfLong((Integer) min, (Integer) max);
            case INT64 ->
                isUnsigned(statistics.type()) && ((Long) min < 0 || (Long) max < 0)
                        ? null
                        : new Bounds.OfLong((Long) min, (Long) max);
            case FLOAT, DOUBLE -> new Bounds.OfDouble(((Number) min).doubleValue(), ((Number) max).doubleValue());
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> new Bounds.OfBytes((Binary) min, (Binary) max);
        };
    }

    /** Both must be bounds of leaves of {@code type}. */
    static Bounds union(Bounds first, Bounds second, PrimitiveType type) {
        if (first instanceof Bounds.OfLong a && second instanceof Bounds.OfLong b) {
            return new Bounds.OfLong(Math.min(a.min(), b.min()), Math.max(a.max(), b.max()));
        }
        if (first instanceof Bounds.OfDouble a && second instanceof Bounds.OfDouble b) {
            return new Bounds.OfDouble(Math.min(a.min(), b.min()), Math.max(a.max(), b.max()));
        }
        Bounds.OfBytes a = (Bounds.OfBytes) first;
        Bounds.OfBytes b = (Bounds.OfBytes) second;
        Comparator<Binary> order = type.comparator();
        return new Bounds.OfBytes(
                BinaryOperator.minBy(order).apply(a.min(), b.min()),
                BinaryOperator.maxBy(order).apply(a.max(), b.max()));
    }

    private static boolean isUnsigned(PrimitiveType type) {
        return type.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer && !integer.isSigned();
    }
}
