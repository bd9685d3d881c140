package dev.bedroll.spark.range.condition;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A sum of terms that each read at most one side of a join, in exact arithmetic.
 *
 * @param escapes tests of one side each. If any holds, the sum says nothing
 * @param rounding the relative error of the arithmetic that it stands for
 * @param exact whether it is that arithmetic's very value, or one of several of which that is the greatest
 * @param zone the time zone on whose clocks two timestamps among the terms are subtracted, if they are
 */
record Sum(
        List<Sum.Term> terms,
        List<Expression> escapes,
        double rounding,
        boolean exact,
        @Nullable String zone) {
    /** {@code value} counts in its own units: days for a date, and microseconds for a timestamp or a duration. */
    record Term(Expression value, double factor) {}

    static Sum of(Expression value) {
        return new Sum(List.of(new Term(value, 1)), List.of(), 0, true, null);
    }

    Sum plus(Sum other) {
        return new Sum(
                Stream.concat(terms.stream(), other.terms.stream()).toList(),
                Stream.concat(escapes.stream(), other.escapes.stream()).toList(),
                Math.max(rounding, other.rounding),
                exact && other.exact,
                zone == null ? other.zone : zone);
    }

    Sum times(double factor) {
        return new Sum(
                terms.stream()
                        .map(term -> new Term(term.value(), term.factor() * factor))
                        .toList(),
                escapes,
                rounding,
                exact,
                zone);
    }

    Sum unless(List<Expression> tests) {
        return plus(new Sum(List.of(), tests, 0, true, null));
    }

    Sum rounded(double error) {
        return plus(new Sum(List.of(), List.of(), error, false, null));
    }

    Sum onClocksOf(String timeZone) {
        return plus(new Sum(List.of(), List.of(), 0, false, timeZone));
    }
}
