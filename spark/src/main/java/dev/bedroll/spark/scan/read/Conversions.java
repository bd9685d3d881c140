package dev.bedroll.spark.scan.read;

import com.google.common.primitives.UnsignedLong;
import dev.bedroll.parquet.decode.Ints;
import dev.bedroll.parquet.decode.Leaf;
import dev.bedroll.parquet.decode.Longs;
import dev.bedroll.parquet.decode.Slices;
import dev.bedroll.parquet.decode.Values;
import dev.bedroll.spark.scan.read.DecodedVector.Place;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Makes the vector that gives a leaf's values as the type that is asked for, wherever Spark's reader surely would. */
final class Conversions {
    private final Place place;
    private final DataType type;
    private final Leaf leaf;
    private final Calendars calendars;
    private final @Nullable LogicalTypeAnnotation annotation;

    private Conversions(Place place, Leaf leaf, Calendars calendars) {
        this.place = place;
        this.type = place.type();
        this.leaf = leaf;
        this.calendars = calendars;
        this.annotation = leaf.column().getPrimitiveType().getLogicalTypeAnnotation();
    }

    static DecodedVector vector(Place place, Leaf leaf, Calendars calendars) throws LeftToSpark {
        DecodedVector vector = new Conversions(place, leaf, calendars).vector();
        if (vector == null) {
            throw new LeftToSpark(Count.OTHER_TYPE);
        }
        return vector;
    }

    private @Nullable DecodedVector vector() {
        if (type instanceof DecimalType decimal) {
            return decimals(decimal);
        }
        Values values = leaf.values();
        return switch (leaf.column().getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> type instanceof BooleanType ? new IntVector(place, leaf) : null;
            case INT32 -> fromInts((Ints) values);
            case INT64 -> fromLongs((Longs) values);
            case FLOAT -> fromFloats((Ints) values);
            case DOUBLE -> type instanceof DoubleType ? new LongVector(place, leaf, null) : null;
            case INT96 -> type instanceof TimestampType ? fromInt96((Slices) values) : null;
            case BINARY ->
                type instanceof StringType || type instanceof BinaryType ? new BytesVector(place, leaf) : null;
            case FIXED_LEN_BYTE_ARRAY -> type instanceof BinaryType ? new BytesVector(place, leaf) : null;
        };
    }

    private DecodedVector converted(IntToLongFunction conversion) {
        return new LongVector(place, leaf, conversion);
    }

    private @Nullable DecodedVector fromInts(Ints ints) {
        IntUnaryOperator days = calendars.days();
        if (type instanceof DateType && days != null) {
            return converted(at -> days.applyAsInt(ints.array()[at]));
        }
        if (type instanceof TimestampNTZType && annotation instanceof DateLogicalTypeAnnotation) {
            IntUnaryOperator rebase = days == null ? IntUnaryOperator.identity() : days;
            return converted(at -> DateTimeUtils.daysToMicros(rebase.applyAsInt(ints.array()[at]), ZoneOffset.UTC));
        }
        if (type instanceof LongType) {
            return isUnsigned(Integer.SIZE)
                    ? converted(at -> Integer.toUnsignedLong(ints.array()[at]))
                    : converted(at -> ints.array()[at]);
        }
        if (type instanceof DoubleType) {
            return converted(at -> Double.doubleToRawLongBits(ints.array()[at]));
        }
        return type instanceof IntegralType || type instanceof DateType || type instanceof YearMonthIntervalType
                ? new IntVector(place, leaf)
                : null;
    }

    private @Nullable DecodedVector fromFloats(Ints bits) {
        if (type instanceof DoubleType) {
            return converted(at -> Double.doubleToRawLongBits(Float.intBitsToFloat(bits.array()[at])));
        }
        return type instanceof FloatType ? new IntVector(place, leaf) : null;
    }

    private @Nullable DecodedVector fromLongs(Longs longs) {
        if (type instanceof LongType || type instanceof DayTimeIntervalType) {
            return new LongVector(place, leaf, null);
        }
        if (!(type instanceof TimestampType || type instanceof TimestampNTZType)
                || !(annotation instanceof TimestampLogicalTypeAnnotation stored)
                || stored.getUnit() == TimeUnit.NANOS) {
            return null;
        }
        LongUnaryOperator rebase = type instanceof TimestampType ? calendars.micros() : null;
        if (stored.getUnit() == TimeUnit.MICROS) {
            return new LongVector(place, leaf, rebase == null ? null : at -> rebase.applyAsLong(longs.array()[at]));
        }
        IntToLongFunction micros = at -> DateTimeUtils.millisToMicros(longs.array()[at]);
        return converted(rebase == null ? micros : at -> rebase.applyAsLong(micros.applyAsLong(at)));
    }

    /** Eight bytes for the nanoseconds of the day, then four for the Julian day. */
    private DecodedVector fromInt96(Slices values) {
        LongUnaryOperator rebase = calendars.int96Micros();
        return converted(at -> {
            int day = (int) (values.longAt(at, Integer.BYTES) >>> Integer.SIZE);
            return rebase.applyAsLong(DateTimeUtils.fromJulianDay(day, values.longAt(at, 0)));
        });
    }

    private @Nullable DecodedVector decimals(DecimalType wanted) {
        Values values = leaf.values();
        if (values instanceof Longs longs && isUnsigned(Long.SIZE) && wanted.equals(new DecimalType(20, 0))) {
            return new DecimalVector(
                    place,
                    leaf,
                    at -> new BigDecimal(
                            UnsignedLong.fromLongBits(longs.array()[at]).bigIntegerValue()));
        }
        if (!(annotation instanceof DecimalLogicalTypeAnnotation stored)
                || wanted.scale() < stored.getScale()
                || wanted.precision() - wanted.scale() < stored.getPrecision() - stored.getScale()) {
            return null;
        }
        int scale = stored.getScale();
        if (wanted.scale() == scale && wanted.precision() <= Decimal.MAX_LONG_DIGITS()) {
            if (values instanceof Slices bytes) {
                return converted(at -> unscaled(bytes, at));
            }
            return values instanceof Ints ? new IntVector(place, leaf) : new LongVector(place, leaf, null);
        }
        if (values instanceof Slices bytes) {
            return new DecimalVector(
                    place,
                    leaf,
                    at -> new BigDecimal(new BigInteger(bytes.buffer(at), bytes.offset(at), bytes.length(at)), scale));
        }
        return new DecimalVector(
                place,
                leaf,
                at -> BigDecimal.valueOf(
                        values instanceof Ints ints ? ints.array()[at] : ((Longs) values).array()[at], scale));
    }

    /** Of a signed number with its highest byte first. Bytes before the last eight only repeat the sign. */
    private static long unscaled(Slices bytes, int at) {
        int length = Math.min(bytes.length(at), Long.BYTES);
        long word = Long.reverseBytes(bytes.longAt(at, bytes.length(at) - length));
        return length == 0 ? 0 : word >> (Byte.SIZE * (Long.BYTES - length));
    }

    private boolean isUnsigned(int bits) {
        return LogicalTypeAnnotation.intType(bits, false).equals(annotation);
    }
}
