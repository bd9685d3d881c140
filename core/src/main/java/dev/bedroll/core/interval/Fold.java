package dev.bedroll.core.interval;

import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One total over the intervals that overlap another.
 *
 * @param values one for each interval, by its number
 * @param combine associative and commutative; null to add
 * @param nothing the total of no values, which {@code combine} leaves any other as it is
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Fold(long[] values, @Nullable LongBinaryOperator combine, long nothing) {
    public long apply(long a, long b) {
        return combine == null ? a + b : combine.applyAsLong(a, b);
    }
}
