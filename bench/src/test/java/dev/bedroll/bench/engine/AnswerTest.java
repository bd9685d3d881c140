package dev.bedroll.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class AnswerTest {
    private static Answer column(Object... values) {
        return new Answer(
                Arrays.stream(values).map(value -> new Object[] {value}).toList());
    }

    @Test
    void orderAndNumericTypesDoNotMatter() {
        assertThat(column(10L, null, 9, 2.5).agreesWith(column(new BigDecimal("2.50"), 9.0, BigInteger.TEN, null)))
                .isTrue();
    }

    @Test
    void onlyFloatingPointGetsATolerance() {
        assertThat(column(0.1 + 0.2, Double.NaN).agreesWith(column(0.3, Double.NaN)))
                .isTrue();
        assertThat(column(0.3).agreesWith(column(0.3000001))).isFalse();
        assertThat(column(Long.MAX_VALUE).agreesWith(column(Long.MAX_VALUE - 1)))
                .isFalse();
    }

    @Test
    void everyRowCounts() {
        assertThat(column(1, 1, 2).agreesWith(column(1, 2, 2))).isFalse();
        assertThat(column(1).agreesWith(column(1, 1))).isFalse();
        assertThat(column(0, 1).agreesWith(column(null, 1))).isFalse();
    }
}
