package dev.bedroll.spark.scan.read;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.jspecify.annotations.Nullable;

/**
 * How one file counts days and microseconds.
 *
 * @param int96Zone where INT96 timestamps were written as local times, if they were
 */
record Calendars(
        RebaseSpec datetimes, RebaseSpec int96, @Nullable ZoneId int96Zone) {
    /** Null if the days are right as they are stored. */
    @Nullable
    IntUnaryOperator days() {
        return switch (datetimes.mode().toString()) {
            case "CORRECTED" -> null;
            case "LEGACY" -> RebaseDateTime::rebaseJulianToGregorianDays;
            default ->
                days -> {
                    requireUnambiguous(days >= RebaseDateTime.lastSwitchJulianDay(), "Parquet");
                    return days;
                };
        };
    }

    /** Null if the microseconds are right as they are stored. */
    @Nullable
    LongUnaryOperator micros() {
        return micros(datetimes, "Parquet");
    }

    LongUnaryOperator int96Micros() {
        LongUnaryOperator rebase = requireNonNullElse(micros(int96, "Parquet INT96"), LongUnaryOperator.identity());
        ZoneId zone = int96Zone;
        return zone == null ? rebase : rebase.andThen(micros -> DateTimeUtils.convertTz(micros, zone, ZoneOffset.UTC));
    }

    private static @Nullable LongUnaryOperator micros(RebaseSpec spec, String format) {
        String zone = spec.timeZone();
        return switch (spec.mode().toString()) {
            case "CORRECTED" -> null;
            case "LEGACY" -> micros -> RebaseDateTime.rebaseJulianToGregorianMicros(zone, micros);
            default ->
                micros -> {
                    requireUnambiguous(micros >= RebaseDateTime.lastSwitchJulianTs(), format);
                    return micros;
                };
        };
    }

    private static void requireUnambiguous(boolean isSameInBothCalendars, String format) {
        if (!isSameInBothCalendars) {
            throw DataSourceUtils.newRebaseExceptionInRead(format);
        }
    }
}
