package dev.bedroll.core.prune;

import dev.bedroll.core.prune.Need.Elements;
import dev.bedroll.core.prune.Need.Entries;
import dev.bedroll.core.prune.Need.Field;
import dev.bedroll.core.prune.Need.Fields;
import java.util.ArrayList;
import java.util.List;

/** Union and intersection of needs, which mirror each other. */
final class NeedLattice {
    private NeedLattice() {}

    static Need combine(Need a, Need b, boolean union) {
        Need neutral = union ? Need.SHAPE : Need.ALL;
        if (a instanceof Need.Extreme) {
            return a.equals(neutral) ? b : a;
        }
        if (b instanceof Need.Extreme) {
            return b.equals(neutral) ? a : b;
        }
        if (a instanceof Fields x && b instanceof Fields y) {
            return Need.ofFields(merge(x.fields(), y.fields(), union));
        }
        if (a instanceof Elements x && b instanceof Elements y) {
            return new Elements(combine(x.each(), y.each(), union));
        }
        if (a instanceof Entries x && b instanceof Entries y) {
            return new Entries(combine(x.eachKey(), y.eachKey(), union), combine(x.eachValue(), y.eachValue(), union));
        }
        throw new IllegalArgumentException("needs of different types: " + a + " and " + b);
    }

    private static List<Field> merge(List<Field> a, List<Field> b, boolean union) {
        List<Field> merged = new ArrayList<>(a.size() + b.size());
        int i = 0;
        int j = 0;
        while (i < a.size() && j < b.size()) {
            Field x = a.get(i);
            Field y = b.get(j);
            if (x.ordinal() == y.ordinal()) {
                merged.add(new Field(x.ordinal(), x.name(), combine(x.need(), y.need(), union)));
            } else if (union) {
                merged.add(x.ordinal() < y.ordinal() ? x : y);
            }
            i += x.ordinal() <= y.ordinal() ? 1 : 0;
            j += y.ordinal() <= x.ordinal() ? 1 : 0;
        }
        if (union) {
            merged.addAll(a.subList(i, a.size()));
            merged.addAll(b.subList(j, b.size()));
        }
        return merged;
    }
}
