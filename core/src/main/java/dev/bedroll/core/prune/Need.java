package dev.bedroll.core.prune;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a query needs of one value. Needs form a lattice from {@link #SHAPE} to {@link #ALL}. Every need includes the
 * shape of the value and of each value on the way to a needed part.
 */
public sealed interface Need {
    /** Whether the value is null and, for a collection, its size. */
    Need SHAPE = new Extreme();

    /** The whole value. */
    Need ALL = new Extreme();

    /** The bottom and the top of the lattice. */
    final class Extreme implements Need {
        private Extreme() {}

        @Override
        public String toString() {
            return equals(ALL) ? "all" : "shape";
        }
    }

    /** Some fields of a struct, in ordinal order. */
    record Fields(List<Field> fields) implements Need {}

    /** Something of each element of an array. */
    record Elements(Need each) implements Need {}

    /** Something of each key and of each value of a map. */
    record Entries(Need eachKey, Need eachValue) implements Need {}

    /** A field is known by its ordinal, as names may repeat. The name is for display. */
    record Field(int ordinal, String name, Need need) {}

    static Need ofField(int ordinal, String name, Need need) {
        return new Fields(List.of(new Field(ordinal, name, need)));
    }

    /** The need for {@code fields}, which must be in ordinal order. */
    static Need ofFields(List<Field> fields) {
        return fields.isEmpty() ? SHAPE : new Fields(List.copyOf(fields));
    }

    /** What is needed of a struct's field, or nothing if the field can go. */
    default Optional<Need> field(int ordinal) {
        if (this instanceof Fields some) {
            int index = Collections.binarySearch(
                    some.fields(), new Field(ordinal, "", SHAPE), Comparator.comparingInt(Field::ordinal));
            return index < 0
                    ? Optional.empty()
                    : Optional.of(some.fields().get(index).need());
        }
        return equals(ALL) ? Optional.of(ALL) : Optional.empty();
    }

    /** What is needed of each element of an array. */
    default Need element() {
        return this instanceof Elements elements ? elements.each() : this;
    }

    /** What is needed of each key of a map. */
    default Need key() {
        return this instanceof Entries entries ? entries.eachKey() : this;
    }

    /** What is needed of each value of a map. */
    default Need value() {
        return this instanceof Entries entries ? entries.eachValue() : this;
    }

    /** The least need that covers both. They must be needs of the same type of value. */
    default Need union(Need other) {
        return NeedLattice.combine(this, other, true);
    }

    /** The greatest need that both cover. They must be needs of the same type of value. */
    default Need intersection(Need other) {
        return NeedLattice.combine(this, other, false);
    }

    /** This need of {@code column} as a path, such as {@code c.*.*.[x,y]} or {@code d.value.[x,y]}. */
    default String describe(String column) {
        return NeedText.path(column, this);
    }
}
