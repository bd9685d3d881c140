package dev.bedroll.cli.files;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The type of a column of texts. Only a few strict forms have one, since an id often looks like a number or a time. */
public final class ColumnType {
    private enum Form {
        NUMBER,
        NON_FINITE,
        BOOLEAN,
        LOCAL_TIME,
        ZONED_TIME,
        TEXT
    }

    /** An exponent needs a point or a sign: 2310009E13 is a gene. */
    private static final Pattern NUMBER =
            Pattern.compile("-?((0|[1-9]\\d*)([eE][-+]\\d+)?|(0|[1-9]\\d*)?\\.\\d+([eE][-+]?\\d+)?)");

    private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    /** Spark has no place for digits after the microseconds. */
    private static final Pattern TIME = Pattern.compile("(?<date>\\d{4}-\\d\\d-\\d\\d)"
            + "([T ](?<time>\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6}0{0,3})?)?)(?<zone>Z|[-+]\\d\\d(:?\\d\\d)?)?)?");

    private final ZoneId zone;
    private final Set<Form> forms = EnumSet.noneOf(Form.class);
    private final Numbers numbers = new Numbers();
    private boolean hasTimeOfDay;
    private boolean hasSkippedTime;

    /** {@code zone} is that of times which name none. */
    public ColumnType(ZoneId zone) {
        this.zone = zone;
    }

    /** An empty cell fits any type. */
    public void add(@Nullable String cell) {
        if (cell != null && !cell.isEmpty() && !forms.contains(Form.TEXT)) {
            forms.add(note(cell.strip()));
        }
    }

    private Form note(String text) {
        if (NUMBER.matcher(text).matches()) {
            numbers.add(text);
            return Form.NUMBER;
        }
        if (NON_FINITE.contains(text)) {
            numbers.addNonFinite();
            return Form.NON_FINITE;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Form.BOOLEAN;
        }
        try {
            Matcher time = matchTime(text);
            LocalDateTime local = localTime(time);
            hasTimeOfDay |= time.group("time") != null;
            hasSkippedTime |=
                    zoneOf(time, zone).getRules().getValidOffsets(local).isEmpty();
            return time.group("zone") == null ? Form.LOCAL_TIME : Form.ZONED_TIME;
        } catch (DateTimeException noTime) {
            return Form.TEXT;
        }
    }

    public DataType type() {
        if (forms.equals(Set.of(Form.NUMBER)) || forms.equals(Set.of(Form.NUMBER, Form.NON_FINITE))) {
            return numbers.type();
        }
        if (forms.equals(Set.of(Form.LOCAL_TIME))) {
            // The zone would move a time that its clocks skip in spring.
            DataType time = hasSkippedTime ? DataTypes.TimestampNTZType : DataTypes.TimestampType;
            return hasTimeOfDay ? time : DataTypes.DateType;
        }
        if (forms.equals(Set.of(Form.ZONED_TIME))) {
            return DataTypes.TimestampType;
        }
        return forms.equals(Set.of(Form.BOOLEAN)) ? DataTypes.BooleanType : DataTypes.StringType;
    }

    /** Spark's value for a cell of a column that was found to have {@code type}. */
    static @Nullable Object value(@Nullable String cell, DataType type, ZoneId zone) {
        if (cell == null || type instanceof StringType) {
            return cell == null ? null : UTF8String.fromString(cell);
        }
        String text = cell.strip();
        if (text.isEmpty()) {
            return null;
        } else if (type instanceof IntegerType) {
            return Integer.valueOf(text);
        } else if (type instanceof LongType) {
            return Long.valueOf(text);
        } else if (type instanceof DoubleType) {
            return Double.valueOf(text);
        } else if (type instanceof DecimalType decimal) {
            return Numbers.decimal(text, decimal);
        } else if (type instanceof BooleanType) {
            return BooleanUtils.toBoolean(text.toLowerCase(Locale.ROOT), "true", "false");
        } else if (type instanceof DateType) {
            return DateTimeUtils.localDateToDays(LocalDate.parse(text));
        }
        Matcher time = matchTime(text);
        ZoneId own = type.equals(DataTypes.TimestampNTZType) ? ZoneOffset.UTC : zoneOf(time, zone);
        return DateTimeUtils.instantToMicros(localTime(time).atZone(own).toInstant());
    }

    private static Matcher matchTime(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            throw new DateTimeException(text);
        }
        return time;
    }

    private static LocalDateTime localTime(Matcher time) {
        String ofDay = time.group("time");
        return LocalDate.parse(time.group("date")).atTime(ofDay == null ? LocalTime.MIDNIGHT : LocalTime.parse(ofDay));
    }

    private static ZoneId zoneOf(Matcher time, ZoneId otherwise) {
        String offset = time.group("zone");
        return offset == null ? otherwise : ZoneOffset.of(offset);
    }
}
