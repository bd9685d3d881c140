package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.Leaf;
import java.math.BigDecimal;
import java.util.function.IntFunction;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** Decimals that do not fit a long, or whose scale changes. Each is made when it is asked for. */
final class DecimalVector extends DecodedVector {
    private final Leaf leaf;
    private final IntFunction<BigDecimal> stored;

    /** {@code stored} gives the number at a place in the leaf's values. */
    DecimalVector(Place place, Leaf leaf, IntFunction<BigDecimal> stored) {
        super(place, leaf);
        this.leaf = leaf;
        this.stored = stored;
    }

    @Override
    void readValues(int slots) {
        leaf.read();
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        return isNullAt(row) ? null : Decimal.apply(stored.apply(row), precision, scale);
    }
}
