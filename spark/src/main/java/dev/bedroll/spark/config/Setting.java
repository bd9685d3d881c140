package dev.bedroll.spark.config;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/**
 * One {@code spark.bedroll.*} setting. It is read from the running session at each use.
 *
 * @param allowed what may be written, worded to follow "must be"
 * @param parser gives nothing for text that is not allowed
 */
public record Setting<T>(
        String key, String defaultText, String allowed, String description, Function<String, Optional<T>> parser) {
    static final String PREFIX = "spark.bedroll.";

    static Setting<Boolean> flag(String name, String description) {
        Map<String, Boolean> values = Map.of("true", true, "false", false);
        return new Setting<>(
                PREFIX + name, "true", "true or false", description, text -> Optional.ofNullable(values.get(text)));
    }

    static Setting<Integer> integer(String name, int defaultValue, int min, int max, String description) {
        return new Setting<>(
                PREFIX + name,
                Integer.toString(defaultValue),
                "a whole number from " + min + " to " + max,
                description,
                text -> number(text, Integer::valueOf).filter(value -> value >= min && value <= max));
    }

    private static <N> Optional<N> number(String text, Function<String, N> parser) {
        try {
            return Optional.of(parser.apply(text));
        } catch (IllegalArgumentException notANumber) {
            return Optional.empty();
        }
    }

    /** The value in the active session. */
    public T get() {
        return parse(SQLConf.get().getConfString(key, defaultText));
    }

    /** Reads {@code text}, or throws an error that names the key and what is allowed. */
    public T parse(String text) {
        return parser.apply(text.strip().toLowerCase(Locale.ROOT))
                .orElseThrow(() -> new IllegalArgumentException(key + " must be " + allowed + ", not '" + text + "'"));
    }

    static <E extends Enum<E>> Setting<E> choice(String name, E defaultValue, String description) {
        Map<String, E> values = new LinkedHashMap<>();
        for (E value : defaultValue.getDeclaringClass().getEnumConstants()) {
            values.put(value.name().toLowerCase(Locale.ROOT), value);
        }
        return new Setting<>(
                PREFIX + name,
                defaultValue.name().toLowerCase(Locale.ROOT),
                "one of " + String.join(", ", values.keySet()),
                description,
                text -> Optional.ofNullable(values.get(text)));
    }

    static Setting<Double> decimal(
            String name, String defaultText, String allowed, DoublePredicate isAllowed, String description) {
        return new Setting<>(
                PREFIX + name,
                defaultText,
                allowed,
                description,
                text -> number(text.replaceAll("^inf(inity)?$", "Infinity"), Double::valueOf)
                        .filter(isAllowed::test));
    }

    /** A count, or {@code auto} for none. */
    static Setting<OptionalInt> countOrAuto(String name, int max, String description) {
        Setting<Integer> count = integer(name, 1, 1, max, description);
        return new Setting<>(
                count.key(),
                "auto",
                "auto, or " + count.allowed(),
                description,
                text -> text.equals("auto")
                        ? Optional.of(OptionalInt.empty())
                        : count.parser().apply(text).map(OptionalInt::of));
    }

    static Setting<Long> bytes(String name, String defaultText, long min, String description) {
        return new Setting<>(
                PREFIX + name,
                defaultText,
                "a size such as 64m, of " + min + " or more",
                description,
                text -> number(text, JavaUtils::byteStringAsBytes).filter(value -> value >= min));
    }
}
