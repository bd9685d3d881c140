package dev.bedroll.spark.estimate;

import java.util.List;
import java.util.Optional;

/** The mean size of a value in Spark's row format, which is what a shuffle or a sort moves. */
public sealed interface ValueSize {
    /** A row gives each column one word, and pads everything else to whole words. */
    int WORD = Long.BYTES;

    /** The bytes beyond the value's own slot in its row or array. */
    double bytes();

    /** False if any part is a guess from the type alone. */
    boolean known();

    /** The bytes of the value's slot in an array. */
    default int slot() {
        return WORD;
    }

    /** The least and the greatest value of a number. */
    record Span(double min, double max) {}

    /** A value that fits its slot. */
    record Fixed(int slot, Optional<Span> span) implements ValueSize {
        @Override
        public double bytes() {
            return 0;
        }

        @Override
        public boolean known() {
            return true;
        }
    }

    /** A string, or anything else that is a run of bytes. */
    record Blob(double length, boolean known) implements ValueSize {
        @Override
        public double bytes() {
            return padded(length);
        }
    }

    /** A struct, or a whole row. */
    record Struct(List<ValueSize> fields) implements ValueSize {
        @Override
        public double bytes() {
            return nullBits(fields.size())
                    + fields.stream().mapToDouble(field -> WORD + field.bytes()).sum();
        }

        @Override
        public boolean known() {
            return fields.stream().allMatch(ValueSize::known);
        }
    }

    /** An array, whose one part is its element, or a map, whose two parts are its key and value. */
    record Repeated(double count, boolean countKnown, List<ValueSize> parts) implements ValueSize {
        static Repeated array(double count, boolean countKnown, ValueSize element) {
            return new Repeated(count, countKnown, List.of(element));
        }

        /** As many elements, of another size. */
        Repeated arrayOf(ValueSize element) {
            return array(count, countKnown, element);
        }

        /** The element of an array, or the value of a map. */
        ValueSize last() {
            return parts.get(parts.size() - 1);
        }

        @Override
        public double bytes() {
            return (parts.size() - 1) * WORD
                    + parts.stream()
                            .mapToDouble(
                                    part -> WORD + nullBits(count) + padded(count * part.slot()) + count * part.bytes())
                            .sum();
        }

        @Override
        public boolean known() {
            return countKnown && parts.stream().allMatch(ValueSize::known);
        }
    }

    private static double padded(double bytes) {
        return Math.ceil(bytes / WORD) * WORD;
    }

    private static double nullBits(double values) {
        return Math.ceil(values / Long.SIZE) * WORD;
    }
}
