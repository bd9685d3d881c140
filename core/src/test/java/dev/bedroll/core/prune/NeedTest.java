package dev.bedroll.core.prune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bedroll.core.prune.Need.Elements;
import dev.bedroll.core.prune.Need.Entries;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NeedTest {
    private static final Need X = Need.ofField(0, "x", Need.ALL);
    private static final Need Y = Need.ofField(1, "y", Need.ALL);

    @Test
    void readsAsAPath() {
        Need both = Y.union(X);
        assertThat(both.describe("a")).isEqualTo("a.[x,y]");
        assertThat(new Elements(new Elements(both)).describe("c")).isEqualTo("c.*.*.[x,y]");
        assertThat(new Entries(Need.SHAPE, both).describe("d")).isEqualTo("d.value.[x,y]");
        assertThat(new Entries(X, Need.ALL).describe("e")).isEqualTo("e.[key.x,value]");
        assertThat(Need.SHAPE.describe("b")).isEqualTo("b(shape)");
        assertThat(Need.ALL.describe("b")).isEqualTo("b");
    }

    @Test
    void cutsALongListShort() {
        Need many = IntStream.range(0, 30)
                .mapToObj(i -> Need.ofField(i, "f" + i, Need.ALL))
                .reduce(Need.SHAPE, Need::union);
        assertThat(many.describe("s")).endsWith("f24,and 5 more]");
    }

    @Test
    void refusesToCombineNeedsOfDifferentTypes() {
        assertThatThrownBy(() -> X.union(new Elements(X))).hasMessageContaining("different types");
    }

    @Property(seed = "1")
    void unionAndIntersectionActOnTheSetsOfNeededParts(@ForAll long seed) {
        Random random = new Random(seed);
        Need a = draw(random, 0);
        Need b = draw(random, 0);

        Set<String> either = new TreeSet<>(parts(a, 0, ""));
        either.addAll(parts(b, 0, ""));
        Set<String> both = new TreeSet<>(parts(a, 0, ""));
        both.retainAll(parts(b, 0, ""));

        assertThat(parts(a.union(b), 0, "")).isEqualTo(either);
        assertThat(parts(a.intersection(b), 0, "")).isEqualTo(both);
    }

    /** A need of a struct of arrays of maps of structs, each struct with three fields. */
    private static Need draw(Random random, int depth) {
        if (depth == 4 || random.nextInt(5) == 0) {
            return depth == 4 || random.nextBoolean() ? Need.ALL : Need.SHAPE;
        }
        return switch (depth) {
            case 1 -> new Elements(draw(random, 2));
            case 2 -> new Entries(draw(random, 3), draw(random, 3));
            default ->
                IntStream.range(0, 3)
                        .filter(i -> random.nextBoolean())
                        .mapToObj(i -> Need.ofField(i, "f" + i, draw(random, depth + 1)))
                        .reduce(Need.SHAPE, Need::union);
        };
    }

    /** The paths of the struct fields that {@code need} keeps. */
    private static Set<String> parts(Need need, int depth, String path) {
        Set<String> parts = new TreeSet<>();
        if (depth == 1) {
            parts.addAll(parts(need.element(), 2, path + "*"));
        } else if (depth == 2) {
            parts.addAll(parts(need.key(), 3, path + "k"));
            parts.addAll(parts(need.value(), 3, path + "v"));
        } else if (depth < 4) {
            for (int i = 0; i < 3; i++) {
                String field = path + i;
                need.field(i).ifPresent(inner -> {
                    parts.add(field);
                    parts.addAll(parts(inner, depth + 1, field));
                });
            }
        }
        return parts;
    }
}
