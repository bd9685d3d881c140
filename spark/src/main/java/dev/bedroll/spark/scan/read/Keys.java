package dev.bedroll.spark.scan.read;

import static java.util.stream.Collectors.toSet;

import dev.bedroll.parquet.decode.Runs;
import dev.bedroll.parquet.decode.Slices;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds the slots that hold the keys of a {@link Pick}. A null or unused slot may be found too. */
final class Keys {
    private Keys() {}

    static void findIds(boolean[] isKey, int[] ids, int slots, Runs found) {
        for (int slot = nextId(isKey, ids, 0, slots); slot < slots; slot = nextId(isKey, ids, slot + 1, slots)) {
            found.add(slot, 1);
        }
    }

    /** A loop without calls, which the compiler can unroll. */
    private static int nextId(boolean[] isKey, int[] ids, int from, int to) {
        for (int slot = from; slot < to; slot++) {
            if (isKey[ids[slot]]) {
                return slot;
            }
        }
        return to;
    }

    static void findStrings(Set<Object> keys, Slices values, int slots, Runs found) {
        long lengths = 0;
        for (Object key : keys) {
            lengths |= 1L << ((UTF8String) key).numBytes();
        }
        for (int slot = 0; slot < slots; slot++) {
            if (((lengths >>> values.length(slot)) & 1) != 0 && keys.contains(BytesVector.slice(values, slot))) {
                found.add(slot, 1);
            }
        }
    }

    static boolean findNumbers(Set<Object> keys, IntToLongFunction values, int slots, Runs found) {
        long[] sorted = keys.stream()
                .mapToLong(key -> ((Number) key).longValue())
                .sorted()
                .toArray();
        long lowBits = 0;
        for (long key : sorted) {
            lowBits |= 1L << key;
        }
        for (int slot = 0; slot < slots; slot++) {
            long value = values.applyAsLong(slot);
            if (((lowBits >>> value) & 1) != 0 && Arrays.binarySearch(sorted, value) >= 0) {
                found.add(slot, 1);
            }
        }
        return true;
    }

    /** The test that a row group must pass to hold any of {@code keys} in {@code vector}, if one can be stated. */
    static Optional<FilterPredicate> predicate(DecodedVector vector, Set<Object> keys) {
        List<String> path =
                vector.guide == null ? List.of() : List.of(vector.guide.column().getPath());
        if (path.stream().anyMatch(name -> name.contains("."))) {
            return Optional.empty();
        }
        String name = String.join(".", path);
        if (vector instanceof BytesVector) {
            return anyOf(
                    FilterApi.binaryColumn(name),
                    keys,
                    key -> Binary.fromConstantByteArray(((UTF8String) key).getBytes()));
        }
        if (vector instanceof LongVector longs && longs.isAsStored()) {
            return anyOf(FilterApi.longColumn(name), keys, Long.class::cast);
        }
        return vector instanceof IntVector
                ? anyOf(FilterApi.intColumn(name), keys, Integer.class::cast)
                : Optional.empty();
    }

    private static <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsEqNotEq>
            Optional<FilterPredicate> anyOf(C column, Set<Object> keys, Function<Object, T> stored) {
        return Optional.of(FilterApi.in(column, keys.stream().map(stored).collect(toSet())));
    }
}
